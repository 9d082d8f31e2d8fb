import json

import pytest
from support.annotated import jrdb, orset, walkers, write_json

from ormot_ros.errors import OrmotError
from ormot_ros.evaluation.annotations import read_annotation, read_annotations

AS_PRINTED = """{
  "scene_id": "hall",
  "frame_range": {
    [120, 450],
    [600, 860]
  },
  "annotations": {
    "120": [{"id": 3, "bbox": [1, 2, 30, 40]}],
    "121": [{"id": 3, "bbox": [2, 2, 31, 40]}, {"id": 8, "bbox": [390, 2, 415, 40]}]
  },
  "description": "Café guest with \\"frame_range\\": {[1, 2]} on a shirt."
}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_papers_listing_is_read_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "a b é.json"
    path.write_bytes(AS_PRINTED.replace("\n", newline).encode(encoding))
    annotation = read_annotation(path)
    assert annotation.scene == "hall"
    assert annotation.description == 'Café guest with "frame_range": {[1, 2]} on a shirt.'
    assert annotation.tracks == {
        120: {3: (1, 2, 30, 40)},
        121: {3: (2, 2, 31, 40), 8: (390, 2, 415, 40)},
    }
    assert annotation.scored_frames is None


def test_jrdb_labels_mean_everyone_on_the_frames_that_they_list(tmp_path):
    tracks = walkers([0, 15])
    annotation = read_annotation(write_json(tmp_path / "hall-1_0.json", jrdb({**tracks, 30: {}})))
    assert (annotation.scene, annotation.description) == ("hall-1_0", "All people.")
    assert annotation.tracks == tracks
    assert annotation.scored_frames == {0, 15, 30}


def test_a_folder_is_searched_to_any_depth_but_not_in_hidden_places(tmp_path):
    write_json(tmp_path / "test/hall/a.json", orset({}, "A."))
    write_json(tmp_path / "b.JSON", orset({}, "B."))
    write_json(tmp_path / ".review/c.json", [])
    (tmp_path / "._b.json").write_bytes(b"\0\5")
    assert {one.description for one in read_annotations(tmp_path)} == {"A.", "B."}


def _with(**changes):
    return json.dumps({**orset(walkers([4])), **changes})


def _boxes(*boxes):
    return _with(annotations={"4": [{"id": 1, "bbox": box} for box in boxes]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        (_with()[:-20], "not JSON"),
        ("[]", "one JSON object"),
        ('{"scene_id": "hall", "annotations": {}}', "description: field required"),
        (_with(description=" "), "description: it is empty"),
        (_with(scene_id="../hall"), "scene_id must be a name"),
        (_with(frame_range="all"), "frame_range"),
        (_with(annotations={"first": []}), "annotations.first"),
        (_with(annotations={"4": [], "04": []}), "'4' is given twice"),
        (_with(scored_frames=[5]), "frame 4 has boxes but is not in scored_frames"),
        (_with()[:-1] + ', "description": "B."}', "'description' is given twice"),
        (_boxes([1, 2, 3]), "annotations.4.0.bbox"),
        (_boxes([1, 2, 3, float("nan")]), "finite"),
        (_boxes([390, 2, 15, 40]), "ends before it starts"),
        (_boxes([1, 2, 3, 4], [5, 6, 7, 8]), "frame 4 has id 1 twice"),
        ('{"labels": {"000000.jpg": [{"box": [1, 2, 3, 4]}]}}', "label_id: field required"),
    ],
)
def test_a_malformed_file_is_named_with_its_cause_on_one_line(tmp_path, text, cause):
    write_json(tmp_path / "good.json", orset({}))
    (tmp_path / "spoilt.json").write_text(text)
    with pytest.raises(OrmotError, match=r"spoilt\.json") as refusal:
        read_annotations(tmp_path)
    assert cause in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_place_without_annotations_is_refused(tmp_path):
    with pytest.raises(OrmotError, match=r"no \.json"):
        read_annotations(tmp_path)
    with pytest.raises(OrmotError, match="does not exist"):
        read_annotations(tmp_path / "absent")
