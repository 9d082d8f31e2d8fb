import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from support.annotated import only, orset, walkers, write_json, write_scene
from support.footage import pedestrian_frames

from ormot_ros.cli import main
from ormot_ros.evaluation.annotations import Annotation
from ormot_ros.frame import Frame
from ormot_ros.orset.statistics import camera_moves, measure


def test_table_and_distributions(tmp_path, capsys):
    write_scene(tmp_path / "scenes/hall", walkers())
    documents = [
        orset(walkers(), "People wearing $\\red{$ coats."),
        orset(only(walkers(range(15)), 3), "The person walking over the left edge."),
        orset({}, "Счастливый человек", types=["appearance"], model_written=True),
    ]
    for number, document in enumerate(documents):
        write_json(tmp_path / f"labels/{number}.json", document)
    figures, plots = tmp_path / "figures.json", tmp_path / "new/figure.png"
    words = [tmp_path / "labels", "--scenes", tmp_path / "scenes", "--json", figures]
    assert main(["stats", *map(str, [*words, "--plots", plots])]) == 0
    found = json.loads(figures.read_text())
    expected = {
        "scenes": 1,
        "boxes": 75,
        "objects": 3,
        "descriptions": 3,
        "omnidirectional": 1,
        "model_written": 1,
        "typed_by_keywords": 2,
        "mean_frames": 15,
        "mean_words": pytest.approx(13 / 3),
        "types": {"appearance": 2, "action + omnidirectional": 1},
        "track_lengths": {"0–199": 3},
        "description_lengths": {"0–19": 1, "20–39": 2},
        "cameras": {"static": 1, "moving": 0},
        "image_sizes": [[400, 100]],
    }
    assert {name: found[name] for name in expected} == expected
    assert found["words"]["человек"] == 1
    assert "the" not in found["words"]
    assert "400 × 100" in capsys.readouterr().out
    assert cv2.imread(str(plots)).std() > 20


def test_people_walking_past_are_not_taken_for_a_moving_camera():
    images = pedestrian_frames(0, 50, 10)
    assert not camera_moves(Frame(i, i, image) for i, image in enumerate(images))
    assert camera_moves(Frame(i, i, np.roll(image, 12 * i, 1)) for i, image in enumerate(images))


def test_accents_stay_in_their_words_however_they_are_stored():
    texts = ("café", "cafe\u0301", "लड़की")
    words = measure([Annotation(Path(), "hall", text, {}) for text in texts])["words"]
    assert sorted(words.values()) == [1, 2]
