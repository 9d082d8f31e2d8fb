"""Each pass looks at the people who may be meant, and sweeps a part of the rest."""

import numpy as np
import pytest
from support import painted
from support.painted import Block
from support.stage import Stage, columns
from support.tiled import PLAN, RING, Tiled

from ormot_ros import Follow
from ormot_ros.engine import perception
from ormot_ros.engine.attention import Attention, Demand
from ormot_ros.engine.jobs import DetectionJob
from ormot_ros.geometry import tiles, windows
from ormot_ros.geometry.ring import Ring, as_boxes, sizes
from ormot_ros.settings import Settings
from ormot_ros.tracking.track import Detections

RED, BLUE, WHITE = Block(80, "red"), Block(440, "blue"), Block(800, "white")


@pytest.fixture
def detector(monkeypatch):
    return Tiled.installed(monkeypatch)


@pytest.mark.parametrize("wanted", ["someone in red", Follow("someone in red")])
def test_the_target_is_seen_in_every_pass_and_the_others_keep_their_ids(detector, wanted):
    stage = Stage(wanted)
    stage.play([RED, BLUE, WHITE], 3)
    ids, detector.tiles = [person.id for person in stage.result.people], []
    for _ in range(40):
        assert columns(stage.play([RED, BLUE, WHITE], 0.1)) == [80]
        assert [person.id for person in stage.result.people] == ids
    assert len(detector.tiles) == 20
    assert max(detector.tiles) <= len(PLAN) / 2


def test_a_newcomer_is_found_and_whoever_left_is_dropped_within_a_second(detector):
    stage = Stage("someone in white")
    stage.play([RED, BLUE], 3.1)
    stage.play([RED, WHITE], 1)
    assert [round(person.box[0], -1) for person in stage.result.people] == [80, 800]


def test_a_sentence_about_motion_has_everyone_watched(detector):
    stage = Stage("people who are walking")
    stage.play([RED, BLUE, WHITE], 2)
    assert all(len(job.focus.boxes) == 3 for job in detector.jobs[1:])
    assert [each.track.hits for each in stage.engine.world.visible] == [len(detector.jobs)] * 3


@pytest.mark.parametrize("left", np.arange(0, 1000, 37))
@pytest.mark.parametrize("width", [30, 150])
def test_the_chosen_tiles_show_a_box_wherever_it_is(left, width):
    box = as_boxes([left, 20, left + width, 180])
    chosen = tiles.holding(RING, PLAN, box + np.array([-4, 0, 4, 0]))
    assert len(chosen) <= (1 if width == 30 else 3)
    assert RING.covered(box, tiles.region(RING, chosen)).sum() == pytest.approx(1)


@pytest.mark.parametrize("column", range(100, 900, 55))
def test_someone_broad_is_found_wherever_tiles_meet(detector, column):
    stage = Stage("someone in red")
    stage.play([], 1.1)
    assert columns(stage.play([Block(column, "red", 196)], 1.6)) == [round(column, -1)]


def test_a_detector_that_falls_behind_gets_short_passes():
    attention, shares = Attention(), []
    for second, is_late in enumerate([False, True, True, False]):
        focus = attention.focus(Demand({}, as_boxes([])), second, Settings())
        shares.append(focus.share)
        attention.note(Detections(as_boxes([]), np.zeros(0)), is_late=is_late)
    assert shares == [1, 1, 0.25, 0.25]


def test_a_locked_person_takes_a_window_and_the_rest_is_swept_slowly_until_they_are_lost(detector):
    stage = Stage(Follow("someone in red"))
    stage.play([RED, BLUE], 3)
    detector.tiles, detector.windows = [], 0
    stage.play([RED, BLUE], 4.8)
    assert sum(detector.tiles) == 2 * len(PLAN)
    assert detector.windows >= len(detector.tiles) - 4
    assert not detector.jobs[-1].wants_features

    stage.play([BLUE], 2)
    detector.tiles = []
    stage.play([BLUE], 4.8)
    assert sum(detector.tiles) == 6 * len(PLAN)


def test_someone_too_small_for_the_tiles_is_found_where_they_are_pointed_at(detector, monkeypatch):
    monkeypatch.setattr(Tiled, "tile_size", lambda *_: (200, PLAN[0].stop - PLAN[0].start))
    small, detector.least_px = Block(440, "blue", 54), 60
    stage = Stage(Follow(box=small.box, frame=13))
    stage.play([RED, small], 1.3)
    assert len(stage.result.people) == 1
    assert [columns(stage.play([RED, small], 0.1)) for _ in range(30)] == [[440]] * 30


@pytest.mark.parametrize("wraps", [True, False])
@pytest.mark.parametrize("box", [(0, 0, 15, 40), (985, 160, 1000, 200), (400, 0, 470, 200)])
def test_a_window_shows_its_person_whole_at_any_border(box, wraps):
    ring = Ring(1000, 200, wraps)
    [window] = planned = windows.plan(ring, as_boxes(box), 1.0)
    assert ring.inside(as_boxes(box), windows.region(ring, planned)).all()
    assert ring.crop(np.zeros((200, 1000)), window).shape == pytest.approx(sizes(window)[::-1])


@pytest.mark.parametrize(
    ("sentence", "in_windows"),
    [
        ("people who are walking", False),
        ("all people", False),
        ("the nearest person in red", False),
        ("someone in red who is not running", False),
        ("someone in red", True),
    ],
)
def test_whoever_is_measured_is_never_boxed_in_a_window(detector, sentence, in_windows):
    Stage(sentence).play([RED, BLUE, WHITE], 3)
    assert bool(detector.windows) == in_windows


@pytest.mark.parametrize(
    ("is_sweeping", "is_known", "rows"),
    [(True, False, [0]), (True, True, [0, 1]), (False, False, [0, 1])],
)
def test_in_a_sweep_someone_faint_is_encoded_only_at_second_sight(is_sweeping, is_known, rows):
    ring, boxes = Ring(3760, 480), as_boxes([(100, 100, 180, 300), (500, 200, 512, 230)])
    found = Detections(
        boxes, np.ones(2), region=as_boxes((0, 0, 800, 480)) if is_sweeping else None
    )
    known = boxes[: 2 * is_known]
    job = DetectionJob(painted.paint(), known, np.ones(len(known)), Settings())
    assert perception._wanted(job, ring, found).tolist() == rows
