"""The detector and the encoders as CUDA graphs, against plain PyTorch. The weights are random."""

import numpy as np
import pytest
import torch
from support.cuda import full_gpu, needs_cuda
from support.lvlm import noise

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
from ormot_ros.models.graphs import replayed
from ormot_ros.models.loading import load_encoder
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
