"""A steered Qwen through the whole engine: from a sentence to a place on the panorama."""

import numpy as np
import pytest
from support.lvlm import noise

from benchmarks.random_lvlm import qwen_answer, save_lvlm
from benchmarks.random_perception import save_clip
from ormot_ros.engine.offline import OfflineEngine
from ormot_ros.frame import Frame
from ormot_ros.geometry.tiles import Tile
from ormot_ros.models.detector import Detector
from ormot_ros.settings import profiles

PANORAMA = noise(240, 1880)
ACROSS_THE_SEAM, ELSEWHERE = (1850, 60, 1910, 180), (900, 60, 960, 180)
# The first tile is 771 x 240 and starts 72 columns before the seam, so it has the first person
# at columns 42 to 102. Qwen2.5-VL is shown it at 784 x 252.
ON_THE_TILE = {"qwen2.5-vl": (43, 63, 104, 189), "qwen3-vl": (54, 250, 132, 750)}
# The whole panorama is shown to Qwen2.5-VL at 1876 x 252.
ON_THE_PANORAMA = {"qwen2.5-vl": (469, 63, 938, 189), "qwen3-vl": (250, 250, 500, 750)}


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return save_clip(tmp_path_factory.mktemp("clip"), tiny=True)


@pytest.fixture
def two_people(monkeypatch):
    """No real detector would find anyone in noise."""
    found = np.array([ACROSS_THE_SEAM, ELSEWHERE], float), np.ones(2)
    monkeypatch.setattr(Detector, "__init__", lambda *_: None)
    monkeypatch.setattr(Detector, "plan", lambda _, ring: [Tile(0, ring.width)])
    monkeypatch.setattr(Detector, "_fixed_size", (512, 512), raising=False)
    monkeypatch.setattr(Detector, "detect", lambda *_: found)


def track(profile, model, clip, frames, changes=None):
    models = {"lvlm.model": model, "appearance.model": clip, "lvlm.min_image_tokens": 4}
    plain = {"compute.device": "cpu", "compute.optimise": False}
    settings = profiles.load(profile, changes=models | plain | (changes or {}))
    stream = (Frame(index, index / 2, PANORAMA) for index in range(frames))
    return list(OfflineEngine(settings).run(stream, ["the woman in a red coat"]))


@pytest.mark.parametrize("family", ON_THE_TILE)
def test_a_box_on_a_tile_picks_the_person_across_the_seam(tmp_path, clip, two_people, family):
    model = save_lvlm(tmp_path, family, qwen_answer(ON_THE_TILE[family]))
    last = track("gpu", model, clip, 4)[-1]
    assert len(last.people) == 2
    [chosen] = last.answers[0].referred
    np.testing.assert_allclose(chosen.box, ACROSS_THE_SEAM, atol=2)


def test_a_grounder_that_always_draws_a_box_still_yields_nobody(tmp_path, clip, two_people):
    model = save_lvlm(tmp_path, "qwen3-vl", qwen_answer(ON_THE_TILE["qwen3-vl"]), agrees=False)
    results = track("gpu", model, clip, 4)
    assert len(results[-1].people) == 2
    assert not any(result.answers[0].referred for result in results)


@pytest.mark.parametrize("encoder", ["clip", "lvlm"])
@pytest.mark.parametrize("family", ON_THE_PANORAMA)
def test_the_paper_profile_tracks_the_models_own_box(tmp_path, clip, family, encoder):
    model = save_lvlm(tmp_path, family, qwen_answer(ON_THE_PANORAMA[family]))
    results = track("paper", model, clip, 3, {"appearance.encoder": encoder})
    people = [person for result in results for person in result.answers[0].referred]
    np.testing.assert_allclose([person.box for person in people], [(470, 60, 940, 180)] * 3)
    assert len({person.id for person in people}) == 1
