import json

import pytest
from support.annotated import (
    ScriptedLvlm,
    jrdb,
    only,
    orset,
    walkers,
    write_images,
    write_json,
    write_mot,
    write_scene,
)
from support.footage import pedestrian_frames

from ormot_ros.cli import main
from ormot_ros.errors import OrmotError
from ormot_ros.evaluation.annotations import read_annotation, read_annotations
from ormot_ros.models.lvlm import loading
from ormot_ros.orset.review import Review


def _annotate(folder, *options):
    words = [folder / "hall.json", "--scenes", folder / "scenes", "--out", folder / "out"]
    return main(["annotate", *map(str, words), "--profile=cpu", "--no-review", *options])


@pytest.fixture
def lvlm(tmp_path, monkeypatch):
    write_scene(tmp_path / "scenes/hall", walkers())
    write_json(tmp_path / "hall.json", jrdb(walkers()))
    scripted = ScriptedLvlm()
    monkeypatch.setattr(loading, "load_lvlm", lambda settings: scripted)
    return scripted


@pytest.fixture
def review(tmp_path, lvlm):
    assert _annotate(tmp_path) == 0
    return Review(tmp_path / "out", read_annotation(tmp_path / "hall.json"))


def _edited(review, key, **changes):
    [sentence] = [one for one in review.sentences() if one.key == key]
    return sentence.model_copy(update=changes)


def test_drafts_are_orset_files_marked_as_model_written(tmp_path, lvlm):
    assert _annotate(tmp_path, "--views", "2", "--hint", "This is a hall.") == 0
    files = {one.path.stem: one for one in read_annotations(tmp_path / "out")}
    assert set(files) == {"3-appearance", "3-action", "3-left-edge", "8-appearance", "8-action"}
    assert all(one.model_written for one in files.values())
    assert files["3-appearance"].description == "The man wearing red."
    assert files["3-appearance"].tracks == only(walkers(), 3)
    assert "disappears at the left edge" in files["3-left-edge"].description
    assert all(count == 2 and text.endswith("This is a hall.") for count, text in lvlm.prompts)


def test_running_again_finishes_the_drafts_and_keeps_the_review(tmp_path, lvlm, monkeypatch):
    assert _annotate(tmp_path, "--people", "3") == 0
    review = Review(tmp_path / "out", read_annotation(tmp_path / "hall.json"))
    review.save(_edited(review, "3-action", text="Mine.", status="accepted"))
    review.save(_edited(review, "3-appearance", status="rejected"))
    assert _annotate(tmp_path) == 0
    assert len(lvlm.prompts) == 4

    def refuse(settings):
        raise OrmotError("a finished scene needs no model")

    monkeypatch.setattr(loading, "load_lvlm", refuse)
    assert _annotate(tmp_path) == 0
    files = {one.path.stem: one for one in read_annotations(tmp_path / "out")}
    assert set(files) == {"3-action", "3-left-edge", "8-appearance", "8-action"}
    assert (files["3-action"].description, files["3-action"].model_written) == ("Mine.", False)


def test_a_sentence_takes_the_boxes_of_its_people_in_its_frames(review):
    review.save(_edited(review, "3-action", ids="8, 3", frames="20 – 21; 4"))
    assert read_annotation(review.folder / "3-action.json").tracks == walkers([4, 20, 21])
    review.save(_edited(review, "3-action", ids=""))
    assert read_annotation(review.folder / "3-action.json").tracks == {}


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"frames": "9-"}, "as ranges"),
        ({"frames": "9-2"}, "as ranges"),
        ({"frames": "40-50"}, "Person 3 has no box"),
        ({"ids": "3, 99"}, "Person 99 has no box"),
        ({"ids": "three"}, "as ids"),
        ({"text": " "}, "empty"),
    ],
)
def test_a_half_finished_edit_is_kept_and_a_draft_then_has_no_file(review, changes, problem):
    saved = review.save(_edited(review, "3-action", status="accepted", **changes))
    assert saved in review.sentences()
    assert problem in review.problem(saved)
    assert not (review.folder / "3-action.json").exists()

    review.save(_edited(review, "8-action", status="accepted"))
    accepted = (review.folder / "8-action.json").read_bytes()
    for status in ("edited", "accepted"):
        review.save(_edited(review, "8-action", status=status, **changes))
        assert (review.folder / "8-action.json").read_bytes() == accepted
    review.save(_edited(review, "8-action", status="rejected"))
    assert not (review.folder / "8-action.json").exists()


def _files(review, text):
    return [one for one in read_annotations(review.folder) if one.description == text]


def test_one_sentence_on_two_cards_is_one_file_with_both_people(review):
    review.save(_edited(review, "3-action", text="Someone in a hall.", status="accepted"))
    review.save(_edited(review, "8-action", text=" someone in a  hall", frames="0-4"))
    assert [one.tracks for one in _files(review, "Someone in a hall.")] == [only(walkers(), 3)]
    review.save(_edited(review, "8-action", status="accepted"))
    [both] = _files(review, "Someone in a hall.")
    assert both.tracks == only(walkers(), 3) | walkers(range(5))
    assert len(read_annotations(review.folder)) == 4

    review.save(_edited(review, "3-action", text="Another."))
    assert [one.tracks for one in _files(review, "Another.")] == [only(walkers(), 3)]
    assert [one.tracks for one in _files(review, "someone in a  hall")] == [
        only(walkers(range(5)), 8)
    ]


def test_an_added_person_brings_their_frames_unless_the_card_was_timed(tmp_path, lvlm):
    apart = only(walkers(range(12)), 3) | only(walkers(range(15, 30)), 8)
    write_json(tmp_path / "hall.json", jrdb(apart))
    assert _annotate(tmp_path) == 0
    review = Review(tmp_path / "out", read_annotation(tmp_path / "hall.json"))
    for ids in ("3,", "3, 9", "3, 8"):
        review.save(_edited(review, "3-action", ids=ids))
    assert read_annotation(review.folder / "3-action.json").tracks == apart
    review.save(_edited(review, "8-action", frames="20-25"))
    assert review.save(_edited(review, "8-action", ids="3 8")).frames == "20-25"


def test_ranges_may_be_worded_and_end_with_the_scene(review):
    review.save(_edited(review, "3-action", frames="20 to 900, 25..27, 1000-1100"))
    assert json.loads((review.folder / "3-action.json").read_text())["frame_range"] == [[20, 29]]


def test_a_rerun_takes_corrected_labels_restores_files_and_keeps_the_old(tmp_path, review, caplog):
    review.save(_edited(review, "8-action", status="accepted"))
    old = (review.folder / "8-action.json").read_bytes()
    (review.folder / "3-action.json").unlink()
    corrected = {
        frame: people | {8: (205.0, 30.0, 225.0, 90.0)} for frame, people in walkers().items()
    }
    write_json(tmp_path / "hall.json", jrdb(corrected))
    assert _annotate(tmp_path) == 0
    assert read_annotation(review.folder / "8-action.json").tracks == only(corrected, 8)
    assert (review.folder / "3-action.json").exists()
    assert [file.read_bytes() for file in review.work.glob("replaced/*/8-action.json")] == [old]
    assert "3 file(s)" in caplog.text


def test_a_rejection_from_an_outdated_page_removes_the_file_and_keeps_the_newer_text(review):
    outdated = _edited(review, "3-action", status="rejected")
    review.save(_edited(review, "3-action", text="Newer.", status="accepted"))
    assert (review.save(outdated).text, _files(review, "Newer.")) == ("Newer.", [])


def test_a_folder_of_labels_is_refused_with_an_example(tmp_path, lvlm, capsys):
    assert main(["annotate", str(tmp_path), "--scenes", str(tmp_path), "--out", str(tmp_path)]) == 1
    assert "is a folder; give one scene's file" in capsys.readouterr().err


def test_edits_from_two_pages_are_both_kept_and_a_repeat_adds_nothing(review):
    first, second = (_edited(review, "3-action", text=text) for text in ("One.", "Two."))
    for sentence in (first, first, second):
        review.save(sentence)
    texts = [one.description for one in read_annotations(review.folder)]
    assert (texts.count("One."), texts.count("Two.")) == (1, 1)


def test_an_unknown_person_is_refused_before_any_work(tmp_path, lvlm, capsys):
    assert _annotate(tmp_path, "--people", "4") == 1
    assert "no person 4" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_real_scene_goes_through_annotate_stats_and_eval(tmp_path, capsys):
    write_images(tmp_path / "scenes/hall", dict(enumerate(pedestrian_frames(550, 552))))
    tracks = {0: {1: (165.0, 365.0, 225.0, 510.0)}}
    write_json(tmp_path / "hall.json", orset(tracks, "All people.", scored_frames=[0]))
    assert _annotate(tmp_path, "--views", "1") == 0
    drafts = {one.types: one.description for one in read_annotations(tmp_path / "out")}
    assert "red" in drafts["appearance",].lower()
    assert drafts["action",]

    out, figures = str(tmp_path / "out"), tmp_path / "figures.json"
    assert main(["stats", out, "--json", str(figures)]) == 0
    assert json.loads(figures.read_text())["model_written"] == 2
    for name in ("1-appearance", "1-action"):
        write_mot(tmp_path / f"tracks/hall/{name}.txt", tracks)
    places = ["--scenes", str(tmp_path / "scenes"), "--tracks", str(tmp_path / "tracks")]
    assert main(["eval", out, *places, "--json", str(figures)]) == 0
    assert json.loads(figures.read_text())["pooled"]["HOTA"] == pytest.approx(100)
    assert "model-written and not reviewed: 2" in capsys.readouterr().out
