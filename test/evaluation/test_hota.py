import numpy as np
import pytest
import trackeval
from support.annotated import HEIGHT, WIDTH, only, orset, walkers, write_json, write_mot

from ormot_ros.evaluation.annotations import read_annotation
from ormot_ros.evaluation.metrics import (
    METRICS,
    false_alarm_percent,
    mean_hota,
    pool,
    score,
    score_annotation,
)
from ormot_ros.geometry.ring import Ring

RING = Ring(WIDTH, HEIGHT)
FLAT = Ring(WIDTH, HEIGHT, wraps=False)
FRAMES = range(30)
WALKER = only(walkers(), 3)


def test_an_id_that_changes_half_way_halves_the_association():
    found = {frame: {1 + frame // 15: people[3]} for frame, people in WALKER.items()}
    result = pool([score(WALKER, found, RING, FRAMES)])
    assert (result["DetA"], result["AssA"]) == pytest.approx((100, 50))
    assert result["HOTA"] == pytest.approx(100 * 0.5**0.5)


def test_only_the_wrapping_iou_matches_across_the_seam():
    truth, found = {0: {1: (399, 0, 439, 50)}}, {0: {1: (0, 0, 40, 50)}}
    assert pool([score(truth, found, RING, [0])])["HOTA"] == pytest.approx(100)
    assert pool([score(truth, found, FLAT, [0])])["HOTA"] == 0


def test_a_sentence_that_matches_nobody_adds_its_false_positives():
    right = score(WALKER, WALKER, RING, FRAMES)
    wrong = score({}, only(walkers(range(10)), 8), RING, FRAMES)
    silent = score({}, {}, RING, range(10))
    assert pool([right, wrong, silent])["DetPr"] == pytest.approx(75)
    assert mean_hota([right, wrong, silent]) == pytest.approx(100)
    assert false_alarm_percent([right, wrong, silent]) == pytest.approx(25)
    assert false_alarm_percent([right]) is None
    assert mean_hota([wrong]) is None


def test_tracks_on_frames_that_are_not_scored_cost_nothing():
    assert pool([score(only(walkers([5]), 3), WALKER, RING, [5])])["HOTA"] == pytest.approx(100)


def test_flat_scores_equal_those_of_trackevals_own_pipeline(tmp_path):
    random = np.random.default_rng(0)
    scores, lengths = [], {"short": 12, "long": 30, "nobody": 8}
    for name, length in lengths.items():
        people = walkers(range(length))
        truth = {} if name == "nobody" else people
        found = {
            frame: {
                person + 10 * (frame // 9): tuple(np.add(box, random.normal(0, 3, 4)))
                for person, box in boxes.items()
                if random.random() < 0.8
            }
            for frame, boxes in people.items()
        }
        write_mot(tmp_path / f"truth/{name}/gt/gt.txt", truth)
        write_mot(tmp_path / f"found/ours/data/{name}.txt", found)
        scores.append(score(truth, found, FLAT, range(length)))
    dataset = trackeval.datasets.MotChallenge2DBox(
        {
            "GT_FOLDER": str(tmp_path / "truth"),
            "TRACKERS_FOLDER": str(tmp_path / "found"),
            "SEQ_INFO": lengths,
            "SKIP_SPLIT_FOL": True,
        }
    )
    evaluator = trackeval.Evaluator({"PLOT_CURVES": False, "LOG_ON_ERROR": None})
    results, _ = evaluator.evaluate([dataset], [trackeval.metrics.HOTA()])
    official = results["MotChallenge2DBox"]["ours"]["COMBINED_SEQ"]["pedestrian"]["HOTA"]
    assert pool(scores) == pytest.approx({name: 100 * official[name].mean() for name in METRICS})
    assert 10 < pool(scores)["HOTA"] < 90


def test_a_track_on_an_ignored_box_is_neither_right_nor_wrong(tmp_path):
    tracks = walkers()
    ignored = orset(only(tracks, 8))["annotations"]
    annotation = read_annotation(
        write_json(tmp_path / "a.json", orset(only(tracks, 3), ignored=ignored))
    )
    ring = Ring(WIDTH, HEIGHT)
    assert pool([score_annotation(annotation, tracks, ring, tracks)])["HOTA"] == pytest.approx(100)
    # Each ignored box excuses one track, and no more.
    twice = {frame: people | {9: people[8]} for frame, people in tracks.items()}
    assert pool([score_annotation(annotation, twice, ring, tracks)])["DetPr"] == pytest.approx(50)
