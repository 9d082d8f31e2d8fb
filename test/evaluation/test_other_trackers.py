import json
import subprocess
import sys

import pytest
from support.annotated import jrdb, only, orset, walkers, write_json, write_mot, write_scene

from ormot_ros.cli import main
from ormot_ros.io.tracks import mot_name

WALKER = only(walkers(), 3)


@pytest.fixture
def evaluate(tmp_path):
    write_scene(tmp_path / "scenes/hall", walkers())
    write_json(tmp_path / "labels/hall/the-walker.json", orset(WALKER))

    def run(*options, labels="labels", scenes="scenes", tracks="tracks"):
        places = {"--scenes": scenes, "--tracks": tracks, "--json": "scores.json"}
        words = [word for name, path in places.items() for word in (name, str(tmp_path / path))]
        if main(["eval", str(tmp_path / labels), *words, *options]) == 0:
            return json.loads((tmp_path / "scores.json").read_text())
        return None

    return run


@pytest.mark.parametrize(
    "name",
    [
        "hall/the-walker.txt",
        "hall/the-walker/predict.txt",
        f"hall/{mot_name('The walker.')}",
        "hall.txt",
    ],
)
def test_each_layout_is_found_and_counts_frames_from_one(tmp_path, evaluate, name):
    write_mot(tmp_path / "tracks" / name, WALKER)
    assert evaluate()["pooled"]["HOTA"] == pytest.approx(100)


def test_transrmot_numbers_frames_by_their_place_in_the_folder(tmp_path, evaluate):
    sparse = only(walkers([5, 10, 15]), 3)
    write_scene(tmp_path / "sparse/hall", sparse)
    write_json(tmp_path / "few/walker.v2.json", orset(sparse))
    write_mot(tmp_path / "tracks/hall/walker/predict.txt", dict(enumerate(sparse.values())))
    assert evaluate(labels="few", scenes="sparse")["pooled"]["HOTA"] == pytest.approx(100)


def test_text_that_counts_from_zero_is_refused_until_it_is_declared(tmp_path, evaluate, capsys):
    write_mot(tmp_path / "one.txt", WALKER, first_frame=0)
    assert evaluate(tracks="one.txt") is None
    assert "one.txt has a frame 0" in capsys.readouterr().err
    assert evaluate("--first-frame", "0", tracks="one.txt")["pooled"]["HOTA"] == pytest.approx(100)


def test_jrdb_as_downloaded_is_scored_with_either_iou(tmp_path, evaluate):
    write_scene(tmp_path / "jrdb/images/image_stitched/hall", walkers())
    write_json(tmp_path / "jrdb/labels/labels_2d_stitched/hall.json", jrdb(walkers()))
    from_the_left = {
        frame: {n: (b[0] - 400, b[1], b[2] - 400, b[3]) if b[2] > 400 else b for n, b in p.items()}
        for frame, p in walkers().items()
    }
    write_mot(tmp_path / "tracks/hall.txt", from_the_left)
    places = {"labels": "jrdb/labels/labels_2d_stitched", "scenes": "jrdb"}
    assert evaluate(**places)["pooled"]["DetRe"] == pytest.approx(100)
    assert evaluate("--flat-iou", **places)["pooled"]["DetRe"] == pytest.approx(100 * 56 / 60)


def test_the_report_gives_scenes_sentences_and_false_alarms(tmp_path, evaluate, capsys):
    write_scene(tmp_path / "scenes/yard", walkers(range(10)))
    write_json(tmp_path / "labels/dog.json", orset({}, "A dog\nowner \x1b[31m.", "yard"))
    write_mot(tmp_path / "tracks/hall.txt", WALKER)
    write_mot(tmp_path / "tracks/yard.txt", walkers(range(5)))
    scores = evaluate()
    assert scores["pooled"]["DetPr"] == pytest.approx(75)
    assert {name: round(one["HOTA"]) for name, one in scores["scenes"].items()} == {
        "hall": 100,
        "yard": 0,
    }
    assert (scores["mean_hota"], scores["false_alarm_percent"]) == pytest.approx((100, 50))
    assert [one["frames_with_track"] for one in scores["sentences"]] == [5, 30]
    printed = capsys.readouterr().out
    assert "A dog owner [31m." in printed
    assert "nobody matches: 50.00%" in printed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "the-walker.json has no tracks"),
        ("1,1,0,0,5,5\n1,1,9,9,5,5\n", "id 1 twice"),
        ("31,1,0,0,5,5\n", "has a frame 31"),
        ("1,1,0,0\n", "line 1"),
    ],
)
def test_tracks_that_do_not_fit_are_refused(tmp_path, evaluate, capsys, text, cause):
    (tmp_path / "tracks").mkdir()
    if text:
        (tmp_path / "tracks/hall.txt").write_text(text)
    assert evaluate() is None
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"scene_id": "hall"}, "description: field required"),
        (orset({}, scene="attic"), "no folder, video or bag named attic"),
        (orset(walkers([30])), "it labels frame 30"),
        (orset({}, "word " * 1000), "characters"),
    ],
)
@pytest.mark.usefixtures("evaluate")
def test_a_bad_annotation_is_reported_before_any_model_loads(tmp_path, document, cause):
    write_json(tmp_path / "labels/zz-bad.json", document)
    script = "import sys; from ormot_ros.cli import main; print(main(), 'torch' in sys.modules)"
    words = ["eval", tmp_path / "labels", "--scenes", tmp_path / "scenes", "--profile", "cpu"]
    ended = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert ended.stdout == "1 False\n"
    [line] = ended.stderr.splitlines()
    assert "zz-bad.json" in line
    assert cause in line
