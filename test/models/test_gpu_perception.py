"""The detector and the encoders as CUDA graphs, against plain PyTorch. The weights are random."""

import numpy as np
import pytest
import torch
from support.cuda import devices, full_gpu, needs_cuda
from support.lvlm import noise

from benchmarks.random_perception import PEOPLE_PER_TILE, save_clip, save_detector, save_siglip
from ormot_ros.engine.jobs import DetectionJob
from ormot_ros.engine.perception import Perception
from ormot_ros.errors import OrmotError
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.models.detector import Detector
from ormot_ros.models.loading import load_encoder
from ormot_ros.models.pixels import Pixels
from ormot_ros.models.runtime import Runtime
from ormot_ros.settings import Settings
from ormot_ros.settings.engine import AppearanceSettings, DetectorSettings

CPU, CUDA = torch.device("cpu"), torch.device("cuda")
PLAIN, TUNED = Runtime(CPU, torch.float32, False), Runtime(CUDA, torch.float16, True)


def pixels(image, device):
    return Pixels(image, Ring.of(image, wraps=True), device)


@devices
def test_crops_on_the_device_are_the_rings_crops(device):
    image, box = noise(576, 768), as_boxes([740, 100, 800, 200])
    [crop] = pixels(image, torch.device(device)).crops(box, (100, 60)).cpu()
    expected = Ring(768, 576).crop(image, box)[..., ::-1] / 255
    assert crop.permute(1, 2, 0).numpy() == pytest.approx(expected, abs=0.01)


@needs_cuda
def test_a_replayed_detector_follows_a_change_of_frame_size(tmp_path):
    settings = DetectorSettings(model=save_detector(tmp_path, tiny=False))
    plain, tuned = Detector(settings, PLAIN), Detector(settings, TUNED)
    for width, tiles in ((1440, 2), (1440, 2), (720, 1)):
        image = noise(480, width)
        expected, _ = plain.detect(pixels(image, CPU), 0.98)
        boxes, _ = tuned.detect(pixels(image, CUDA), 0.98)
        assert len(boxes) == tiles * PEOPLE_PER_TILE
        assert Ring(width, 480).iou(expected, boxes).max(axis=1).min() > 0.95


@needs_cuda
@pytest.mark.parametrize("save", [save_clip, save_siglip])
def test_a_replayed_encoder_gives_each_box_its_own_feature(tmp_path, save):
    settings = AppearanceSettings(model=save(tmp_path, tiny=True))
    plain, tuned = load_encoder(settings, PLAIN), load_encoder(settings, TUNED)
    for count in (1, 16, 35):
        image = noise(240 + count, 800)
        boxes = as_boxes([[20 * index, 0, 20 * index + 96, 224] for index in range(count)])
        expected = plain.regions(pixels(image, CPU), boxes)
        assert count == 1 or np.abs(np.diff(expected, axis=0)).max(axis=1).min() > 0.1
        np.testing.assert_allclose(tuned.regions(pixels(image, CUDA), boxes), expected, atol=0.02)


@needs_cuda
def test_a_full_gpu_is_reported_and_survived(tmp_path):
    models = {
        "detector.model": save_detector(tmp_path / "detector", tiny=False),
        "appearance.model": save_clip(tmp_path / "clip", tiny=True),
    }
    settings = Settings().changed(models)
    perception = Perception(settings)
    job = DetectionJob(noise(480, 3760), as_boxes([]), np.zeros(0), settings)
    with full_gpu(), pytest.raises(OrmotError, match="the GPU ran out of memory"):
        perception(job)
    assert len(perception(job)) == 6 * PEOPLE_PER_TILE
