import json

import pytest
from support.annotated import only, orset, walkers, write_images, write_json, write_scene
from support.footage import pedestrian_frames

from ormot_ros.cli import main
from ormot_ros.evaluation import runs, store
from ormot_ros.io.tracks import read_jsonl
from ormot_ros.result import Answer, Location, Person, Result, State


@pytest.fixture
def passes(monkeypatch):
    """Stand in for the engine, to count its passes and to interrupt one."""

    class Engine:
        made = []  # noqa: RUF012
        interrupt_after = None

        def __init__(self, settings):
            self.settings = settings

        def reset(self, descriptions):
            Engine.made.append(descriptions)

        def step(self, frame):
            index, stamp_s = frame.index, frame.stamp_s
            if len(Engine.made) - 1 == Engine.interrupt_after and index == 3:
                raise KeyboardInterrupt
            people = (Person(1, walkers()[index][3], Location(0, 0)),)
            answers = (Answer(d, 0, State.TRACKING, people, {1: 1.0}) for d in Engine.made[-1])
            return Result(index, stamp_s, people, tuple(answers))

    monkeypatch.setattr(runs, "Tracker", Engine)
    return Engine


@pytest.fixture
def evaluate(tmp_path):
    tracks = walkers(range(6))
    write_scene(tmp_path / "scenes/hall", tracks)
    write_scene(tmp_path / "scenes/yard", walkers(range(7)))
    write_json(tmp_path / "labels/a.json", orset(only(tracks, 3), "A."))
    write_json(tmp_path / "labels/b.json", orset(only(tracks, 8), "B."))
    write_json(tmp_path / "labels/c.json", orset({}, "C.", "yard"))
    words = ["eval", tmp_path / "labels", "--scenes", tmp_path / "scenes", "--profile", "cpu"]
    return lambda *options: main([*map(str, [*words, "--cache", tmp_path / "cache"]), *options])


def test_sentences_share_a_pass_and_an_interrupted_run_resumes(evaluate, passes, capsys):
    passes.interrupt_after = 1
    assert evaluate() == 130
    assert evaluate() == 0
    assert passes.made == [["A.", "B."], ["C."], ["C."]]
    resumed = capsys.readouterr().out
    assert "nobody matches: 100.00%" in resumed
    assert evaluate() == 0
    assert len(passes.made) == 3
    assert capsys.readouterr().out == resumed


def test_a_refused_sentence_is_scored_as_finding_nobody(tmp_path, evaluate, passes, caplog):
    write_json(tmp_path / "labels/a.json", orset(only(walkers(range(6)), 3), "Follow Sarah."))
    assert evaluate("--json", str(tmp_path / "scores.json")) == 0
    first, *_ = json.loads((tmp_path / "scores.json").read_text())["sentences"]
    assert (first["HOTA"], passes.made) == (0, [["B."], ["C."]])
    assert "a.json is scored as finding nobody" in caplog.text


def test_sentences_that_share_no_work_resume_one_by_one(evaluate, passes):
    passes.interrupt_after = 1
    assert evaluate("--set", "detector.model=lvlm") == 130
    assert evaluate("--set", "detector.model=lvlm") == 0
    assert passes.made == [["A."], ["B."], ["B."], ["C."]]


def test_only_what_has_changed_is_run_again(tmp_path, evaluate, passes, monkeypatch):
    code = tmp_path / "package/tracking/tracker.py"
    weights = tmp_path / "model/weights.bin"
    for file in (code, weights):
        file.parent.mkdir(parents=True)
        file.write_text("1")
    monkeypatch.setattr(store, "_PACKAGE", tmp_path / "package")

    def made(*options):
        passes.made.clear()
        assert evaluate("--set", f"lvlm.model={weights.parent}", *options) == 0
        return passes.made

    everything = [["A.", "B."], ["C."]]
    assert made() == everything
    assert made("--flat-iou") == []
    assert made("--set", "max_referred=1") == everything
    assert made("--rate", "5") == everything
    write_json(tmp_path / "labels/b.json", orset({}, "B, reworded."))
    assert made() == [["B, reworded."]]
    write_scene(tmp_path / "scenes/yard", {2: {}})
    assert made() == [["C."]]
    for file in (code, weights):
        file.write_text("22")
        assert len(made()) == 2


def test_real_models_are_scored_on_exactly_what_track_writes(tmp_path):
    scene = write_images(tmp_path / "scenes/street", dict(enumerate(pedestrian_frames(548, 553))))
    out, cache, scores = tmp_path / "out", tmp_path / "cache", tmp_path / "scores.json"
    assert main(["track", str(scene), "-d", "All people.", "--out", str(out), "--profile=cpu"]) == 0
    written = {
        row.frame: {track.id: track.bbox for track in row.tracks}
        for row in read_jsonl(out / "tracks.jsonl")
    }
    assert len(written[4]) >= 2
    labels = write_json(tmp_path / "labels.json", orset(written, "All people.", "street"))
    words = ["eval", labels, "--scenes", scene.parent, "--cache", cache, "--json", scores]
    assert main([*map(str, words), "--profile=cpu"]) == 0
    [kept] = cache.rglob("*.jsonl")
    assert kept.read_text() == (out / "tracks.jsonl").read_text()
    assert json.loads(scores.read_text())["pooled"]["HOTA"] == pytest.approx(100)
