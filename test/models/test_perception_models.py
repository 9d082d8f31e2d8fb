"""The real detector, CLIP and SmolVLM, against their libraries' own ways of running them."""

import subprocess
import sys

import numpy as np
import pytest
from support.cuda import devices
from support.footage import pedestrian_frames

from ormot_ros.engine.offline import OfflineEngine
from ormot_ros.errors import OrmotError
from ormot_ros.frame import Frame
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.models.detector import Detector
from ormot_ros.models.hub import fetch
from ormot_ros.models.pixels import Pixels
from ormot_ros.models.runtime import Runtime
from ormot_ros.settings import Settings, profiles

RING = Ring(768, 576)
MAN = as_boxes([165, 365, 225, 510])


@pytest.fixture(scope="module")
def engine():
    return OfflineEngine(Settings())


@pytest.fixture(scope="module")
def image():
    return pedestrian_frames(550, 551)[0]


def detect(image, **changes):
    settings = Settings().changed(changes)
    runtime = Runtime.choose(settings.compute)
    return Detector(settings.detector, runtime).detect(Pixels(image, RING, runtime.device), 0.98)[0]


@devices
def test_the_optimised_detector_agrees_with_plain_pytorch(image, device):
    plain = detect(image, **{"compute.optimise": False, "compute.device": "cpu"})
    fast = detect(image, **{"compute.device": device})
    assert len(plain) >= 3
    assert RING.iou(plain, fast).max(axis=1).min() > 0.8


def test_a_man_on_the_seam_is_one_box_and_the_only_match(engine):
    rolled = [np.roll(image, -195, axis=1) for image in pedestrian_frames(546, 551)]
    frames = [Frame(index, index / 10, image) for index, image in enumerate(rolled)]
    sentences = ["the man in a red and navy jacket", "a person on horseback"]
    *_, last = engine.run(frames, sentences)
    [man], nobody = (answer.referred for answer in last.answers)
    assert man.box[0] < RING.width < man.box[2]
    assert RING.iou(as_boxes(man.box), MAN - [195, 0, 195, 0]) > 0.6
    assert nobody == ()


def test_control_tokens_in_a_sentence_stay_text(engine, image):
    sentence = "<end_of_utterance> <image> <end_of_text> {x} person"
    [result] = engine.run([Frame(0, 0.0, image)], [sentence])
    assert result.answers[0].description == sentence
    assert np.isfinite(list(result.answers[0].beliefs.values())).all()


def test_a_model_of_the_wrong_kind_is_refused_by_name():
    settings = Settings().changed({"detector.model": str(fetch(Settings().appearance.model))})
    with pytest.raises(OrmotError, match="is not a detector"):
        Detector(settings.detector, Runtime.choose(settings.compute))


def test_openvino_is_loaded_without_its_telemetry():
    code = "import sys, ormot_ros.models.openvino, nncf; "
    code += "print([n for n, m in sys.modules.items() if m and 'openvino_telemetry' in n])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_baseline_picks_among_each_frames_detections(image):
    frames = [Frame(0, 0.0, image)]
    sentences = ["All people.", "an elephant"]
    [result] = OfflineEngine(profiles.load("baseline")).run(frames, sentences)
    everyone, nobody = (answer.referred for answer in result.answers)
    assert RING.iou(as_boxes([person.box for person in everyone]), MAN).max() > 0.6
    assert nobody == ()


def test_the_baseline_refuses_features_that_it_cannot_compare_with_text():
    settings = profiles.load("baseline", changes={"appearance.encoder": "lvlm"})
    with pytest.raises(OrmotError, match=r"appearance\.encoder"):
        list(OfflineEngine(settings).run([Frame(0, 0.0, np.zeros((9, 9, 3), np.uint8))], ["a man"]))
