"""The default models on a GPU, against plain PyTorch. The weights are random."""

from pathlib import Path

import numpy as np
import pytest
import torch
from support.cuda import devices, full_gpu, needs_cuda
from support.lvlm import BLUE, RED, noise

from benchmarks.random_lvlm import save_smolvlm
from benchmarks.random_perception import (
    PEOPLE_PER_TILE,
    save_clip,
    save_detector,
    save_resnet,
    save_siglip,
)
from ormot_ros.engine.jobs import DetectionJob
from ormot_ros.engine.perception import Perception
from ormot_ros.errors import OrmotError
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.models.detector import Detector
from ormot_ros.models.embedder import Embedder
from ormot_ros.models.graphs import replayed
from ormot_ros.models.loading import load_encoder
from ormot_ros.models.lvlm.smolvlm import SmolVlm
from ormot_ros.models.modules import Bands, Detection, SiglipVision
from ormot_ros.settings import Settings
from ormot_ros.settings.engine import AppearanceSettings, ComputeSettings, DetectorSettings

PLAIN, TUNED = ComputeSettings("cpu", optimise=False), ComputeSettings("cuda")


@needs_cuda
def test_a_replayed_detector_follows_a_change_of_frame_size(tmp_path):
    settings = DetectorSettings(model=save_detector(tmp_path, tiny=False))
    plain, tuned = Detector(settings, PLAIN), Detector(settings, TUNED)
    for width, tiles in ((1440, 2), (1440, 2), (720, 1)):
        image, ring = noise(480, width), Ring(width, 480)
        expected, _ = plain.detect(image, ring, plain.plan(ring), 0.98)
        boxes, _ = tuned.detect(image, ring, tuned.plan(ring), 0.98)
        assert len(boxes) == tiles * PEOPLE_PER_TILE
        assert Ring(width, 480).iou(expected, boxes).max(axis=1).min() > 0.95


@needs_cuda
@pytest.mark.parametrize("save", [save_clip, save_siglip])
def test_a_replayed_encoder_gives_each_box_its_own_feature(tmp_path, save):
    settings = AppearanceSettings(model=save(tmp_path, tiny=True))
    plain, tuned = load_encoder(settings, PLAIN), load_encoder(settings, TUNED)
    for count in (1, 16, 35):
        image = noise(240 + count, 800)
        crops = [image[:224, 20 * index : 20 * index + 96] for index in range(count)]
        expected = plain.crops(crops)
        assert count == 1 or np.abs(np.diff(expected, axis=0)).max(axis=1).min() > 0.1
        np.testing.assert_allclose(tuned.crops(crops), expected, atol=0.02)


@needs_cuda
def test_a_replayed_embedder_gives_each_box_its_own_bands(tmp_path):
    model = save_resnet(tmp_path, tiny=False)
    plain, tuned = Embedder(model, PLAIN), Embedder(model, TUNED)
    for count in (1, 16, 35):
        crops = [noise(128 + index, 64) // (1 + index) for index in range(count)]
        np.testing.assert_allclose(tuned.bands(crops), plain.bands(crops), atol=0.002)


@devices
def test_the_small_lvlm_gives_the_same_verdicts_together_as_alone_on_the_cpu(tmp_path, device):
    folder, crops = Path(save_smolvlm(tmp_path)), [noise(200, 90), RED, BLUE]
    questions = ["Is this a man?", "Is this someone in a long coat?"]
    plain = SmolVlm(folder, 960, PLAIN)
    alone = np.hstack([plain.verify(crops, [question]) for question in questions])
    together = SmolVlm(folder, 960, TUNED if device == "cuda" else PLAIN).verify(crops, questions)
    assert np.ptp(alone, axis=0).min() > 0.05
    np.testing.assert_allclose(together, alone, atol=0.01)


@needs_cuda
def test_a_full_gpu_is_reported_and_survived(tmp_path):
    models = {
        "detector.model": save_detector(tmp_path / "detector", tiny=False),
        "appearance.model": save_clip(tmp_path / "clip", tiny=True),
        "identity.model": save_resnet(tmp_path / "resnet", tiny=True),
    }
    settings = Settings().changed(models)
    perception = Perception(settings)
    job = DetectionJob(noise(480, 3760), as_boxes([]), np.zeros(0), settings)
    with full_gpu(), pytest.raises(OrmotError, match="the GPU ran out of memory"):
        perception(job)
    assert len(perception(job)) == 6 * PEOPLE_PER_TILE


@pytest.mark.parametrize(
    ("build", "side"),
    [
        (lambda folder: SiglipVision(save_siglip(folder, tiny=True)), 224),
        (lambda folder: Bands(save_resnet(folder, tiny=True), 4), 64),
        (lambda folder: Detection(save_detector(folder, tiny=True), 1), 128),
    ],
)
def test_a_recording_serves_any_batch_even_without_a_gpu(tmp_path, build, side):
    module = build(tmp_path).eval().requires_grad_(False)
    replay = replayed(module, 3)
    for count in (2, 1, 4):
        pixels = torch.from_numpy(noise(count * side, side)).view(count, side, side, 3)
        for ours, theirs in zip(replay(pixels), module(pixels), strict=True):
            torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=1e-3)
