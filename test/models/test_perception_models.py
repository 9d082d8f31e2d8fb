"""The real detector, encoders and SmolVLM, against their libraries' own ways of running them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from support.cuda import devices
from support.footage import pedestrian_frames

from ormot_ros.engine.offline import OfflineEngine
from ormot_ros.errors import OrmotError
from ormot_ros.frame import Frame
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.models.detector import Detector
from ormot_ros.models.hub import fetch
from ormot_ros.models.loading import load_encoder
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


@pytest.mark.parametrize("profile", ["cpu", "test/released/0.1.0/every-setting.yaml"])
def test_a_man_on_the_seam_is_one_box_and_the_only_match(engine, profile):
    if profile != "cpu":
        engine = OfflineEngine(profiles.load(str(Path(__file__).parents[2] / profile)))
    rolled = [np.roll(image, -195, axis=1) for image in pedestrian_frames(546, 551)]
    frames = [Frame(index, index / 10, image) for index, image in enumerate(rolled)]
    sentences = ["the man in a red and navy jacket", "a person on horseback"]
    *_, last = engine.run(frames, sentences)
    [man], nobody = (answer.referred for answer in last.answers)
    assert man.box[0] < RING.width < man.box[2]
    assert RING.iou(as_boxes(man.box), MAN - [195, 0, 195, 0]) > 0.6
    assert nobody == ()


def test_siglip_agrees_with_transformers(image):
    settings = Settings()
    folder, texts = fetch(settings.appearance.model), ["A photo of a MAN in red.", "穿红衣服的人"]
    encoder = load_encoder(settings.appearance, Runtime.choose(settings.compute))
    [feature] = encoder.regions(Pixels(image, RING, torch.device("cpu")), MAN)
    inputs = transformers.AutoProcessor.from_pretrained(folder)(
        text=[text.lower() for text in texts],
        images=[RING.crop(image, MAN)[..., ::-1].copy()],
        padding="max_length",
        max_length=64,
        return_tensors="pt",
    )
    with torch.no_grad():
        theirs = transformers.AutoModel.from_pretrained(folder)(**inputs)
    assert feature @ theirs.image_embeds[0].numpy() / np.linalg.norm(feature) > 0.98
    assert ((encoder.texts(texts) * theirs.text_embeds.numpy()).sum(axis=1) > 0.99).all()


def test_control_tokens_in_a_sentence_stay_text(engine, image):
    sentence = 'a man in a shirt that says "<end_of_utterance> <image> <eos> {x}"'
    [result] = engine.run([Frame(0, 0.0, image)], [sentence])
    assert result.answers[0].description == sentence
    assert any(None not in scores.values() for scores in result.conditions.values())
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
