import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import DeepseekVLHybridImageProcessor
from transformers.models.qwen2_vl.image_processing_qwen2_vl import smart_resize

from ormot_ros.models.lvlm.families import FAMILIES, family_of
from ormot_ros.models.lvlm.wording import as_text
from ormot_ros.settings.lvlm import FAMILY_NAMES, LvlmSettings

NAMES = {
    "qwen2.5-vl": ["qwen2_5_vl", "Qwen/Qwen2.5-VL-3B-Instruct-AWQ", "qwen2.5vl:7b"],
    "qwen3-vl": ["qwen3_vl", "qwen3_vl_moe", "Qwen/Qwen3-VL-4B-Instruct", "qwen3-vl:8b"],
    "qwen3.5": ["qwen3_5", "qwen3_5_moe", "Qwen/Qwen3.5-4B"],
    "internvl3.5": ["internvl", "OpenGVLab/InternVL3_5-8B-HF"],
    "llava-next": ["llava_next", "llava-hf/llama3-llava-next-8b-hf", "llava-v1.6-mistral-7b"],
    "deepseek-vl": ["deepseek_vl_hybrid", "deepseek-community/deepseek-vl-7b-chat"],
    "generic": ["idefics3", "deepseek-ai/deepseek-vl2", "my-model", ""],
}


def test_every_family_can_be_set():
    assert tuple(FAMILIES) == FAMILY_NAMES


@pytest.mark.parametrize("family", FAMILIES)
def test_the_family_is_found_from_a_model_type_or_served_name(family):
    assert all(family_of(LvlmSettings(), name) is FAMILIES[family] for name in NAMES[family])


@pytest.mark.parametrize("family", ["internvl3.5", "llava-next", "deepseek-vl"])
def test_the_papers_prompt_for_models_other_than_qwen(family):
    assert FAMILIES[family].prompt("people who run", "paper") == (
        "Please detect all people who run in the image and output their coordinates in the "
        "[x1, y1, x2, y2] format."
    )


@pytest.mark.parametrize("name", ["qwen2.5-vl", "qwen3-vl"])
@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(40, 3840), st.integers(40, 7680))
def test_qwens_own_resizing_would_leave_the_shown_size_alone(name, height, width):
    family, limits = FAMILIES[name], LvlmSettings()
    shown = family.shown_size(np.empty((height, width, 0)), limits, grounding=True)[::-1]
    side = family.token_px
    pixels = limits.min_image_tokens * side**2, limits.max_image_tokens * side**2
    assert smart_resize(*shown, side, *pixels) == shown
    # Qwen's arithmetic can round an exact fit either way.
    assert np.abs(np.subtract(smart_resize(height, width, side, *pixels), shown)).max() <= side


def test_deepseeks_coordinates_undo_its_processors_padding():
    image = np.zeros((480, 1920, 3), np.uint8)
    image[120:360, 480:960] = 255
    seen = DeepseekVLHybridImageProcessor()(image, return_tensors="pt")["high_res_pixel_values"]
    rows, columns = torch.where(seen[0, 0] > (seen.max() * 0.8))
    corners = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / 1024
    found = FAMILIES["deepseek-vl"].boxes(str(corners.tolist()), image, (1920, 480))
    np.testing.assert_allclose(found, [[480, 120, 960, 360]], atol=2)


def test_only_what_is_spelt_like_a_control_token_is_changed():
    assert as_text("</s>[INST]<｜User｜>") == "< /s>[ INST]< ｜User｜>"
    ordinary = 'the "man" {in}: [red], < 2 m,\n穿红衣'
    assert as_text(ordinary) == ordinary
