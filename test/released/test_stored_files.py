"""What release 0.1.0 wrote, kept as it was written. The people in it are coloured blocks."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from support.annotated import jrdb, only, walkers, write_json, write_scene

from ormot_ros.cli import main
from ormot_ros.evaluation.annotations import read_annotation, read_annotations
from ormot_ros.io.tracks import mot_name, read_jsonl, read_mot
from ormot_ros.orset.review import Review
from ormot_ros.settings import profiles

STORED = Path(__file__).with_name("0.1.0")
WALKERS = walkers(range(8, 20))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    write_scene(tmp_path / "scenes/hall", WALKERS)
    write_json(tmp_path / "hall.json", jrdb(WALKERS))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_tracks_are_read_whole():
    path = STORED / "tracks/hall/tracks.jsonl"
    rows = list(read_jsonl(path))
    assert "".join(row.json() for row in rows) == path.read_text()
    boxes = {r.frame: {t.id: t.bbox for t in r.tracks} for r in rows if r.tracks}
    assert boxes == only(WALKERS, 3)


def test_mot_text_is_found_by_its_name_and_read_whole():
    frames = read_mot(STORED / "tracks/hall" / mot_name("The walker."))
    assert {n: {t.id: t.bbox for t in tracks} for n, tracks in frames.items()} == only(WALKERS, 3)


def test_scores_keep_their_keys_and_values(folder):
    words = "eval annotate/hall/3-action.json --scenes scenes --tracks tracks --json new.json"
    assert main(words.split()) == 0
    new, old = (json.loads(Path(name).read_text()) for name in ("new.json", "scores.json"))
    assert {key: new[key] for key in old} == old


def test_a_parameter_file_that_names_every_setting_keeps_every_value():
    path = STORED / "every-setting.yaml"
    stored = yaml.safe_load(path.read_text())["/**"]["ros__parameters"]
    values = profiles.load(str(path)).values()
    assert len(stored) == 45
    assert {name: values[name] for name in stored} == stored


def test_a_review_under_way_goes_on_where_it_was(folder):
    before = contents(folder / "annotate")
    words = "annotate hall.json --scenes scenes --out annotate --views 1 --profile cpu --no-review"
    assert main(words.split()) == 0
    assert contents(folder / "annotate") == before

    review = Review(folder / "annotate", read_annotation(folder / "hall.json"))
    sentences = {one.key: one for one in review.sentences()}
    assert {key: one.status for key, one in sentences.items() if one.status != "draft"} == {
        "3-action": "accepted",
        "3-appearance": "rejected",
        "8-action": "edited",
    }
    review.save(sentences["8-action"].model_copy(update={"frames": "8-19"}))
    files = {one.description: one for one in read_annotations(folder / "annotate")}
    assert files["Half typed"].tracks == only(WALKERS, 8)
    assert not files["The walker."].model_written
