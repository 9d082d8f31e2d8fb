"""The tuned paths against plain transformers, on unsteered models that heed every position."""

import copy
from functools import cache

import numpy as np
import pytest
import torch
import transformers
from support.cuda import devices, full_gpu, needs_cuda
from support.lvlm import calls_of, noise, settings_for
from torch.fx.experimental.proxy_tensor import make_fx

from benchmarks.random_lvlm import qwen_answer, save_lvlm
from ormot_ros.errors import OrmotError
from ormot_ros.models.lvlm import decoding
from ormot_ros.models.lvlm.checkpoint import load_checkpoint
from ormot_ros.models.lvlm.families import FAMILIES
from ormot_ros.models.lvlm.inputs import Inputs
from ormot_ros.models.lvlm.loading import load_lvlm
from ormot_ros.models.lvlm.onboard import OnboardLvlm
from ormot_ros.models.runtime import Runtime

STATIC = ["qwen2.5-vl", "qwen3-vl", "internvl3.5", "llava-next", "deepseek-vl"]
# Of different shapes, so that rows are padded and their M-RoPE positions differ.
IMAGES = [noise(200, 420), noise(300, 260)]
TOKENS = 24


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return cache(lambda family: save_lvlm(tmp_path_factory.mktemp("m"), family, None))


def exact(device="cpu", *, optimise=True):
    """Full precision, in which rounding does not decide between near ties."""
    return Runtime(torch.device(device), torch.float32, optimise)


@torch.inference_mode()
def check_against_generate(folder, family, device="cpu"):
    settings = settings_for(folder).lvlm
    model, processor = load_checkpoint(settings, exact(device))
    inputs = Inputs(processor, FAMILIES[family], exact(device), settings)
    assert decoding.has_static_step(model)
    for name, weight in model.named_parameters():
        if name.endswith("norm.weight"):  # They start as ones, which would hide their loss.
            weight.copy_(torch.linspace(1, 1.5, len(weight)))
    fused = copy.deepcopy(model)
    decoding.fuse_norms(fused)
    assert any(isinstance(module, torch.nn.RMSNorm) for module in fused.modules())
    decoder = decoding.StaticDecoder(fused)
    for prompt, images in (("Who is wearing the red coat?", IMAGES), ("And now?", IMAGES[::-1])):
        groups = [[inputs.picture(image)] for image in images]
        plain = [
            model.generate(
                **inputs.chats([group], prompt), max_new_tokens=TOKENS, eos_token_id=None
            )[0, -TOKENS:].tolist()
            for group in groups
        ]
        assert decoder.decode(inputs.chats(groups, prompt), TOKENS, lambda _: False) == plain
        assert len(set(plain[0])) > TOKENS / 2


@devices
@pytest.mark.parametrize("family", STATIC)
def test_a_static_batch_gives_the_tokens_of_plain_generate(folder, family, device):
    check_against_generate(folder(family), family, device)


@pytest.mark.parametrize("family", ["qwen2.5-vl", "qwen3-vl"])
def test_the_step_survives_being_recorded_once_and_replayed(folder, family, monkeypatch):
    """Like a CUDA graph, a trace freezes Python's part and refuses to read a tensor's value."""
    graphs = []

    def trace(step, device):
        step()
        graphs.append(make_fx(lambda: step())())
        return graphs[-1]

    monkeypatch.setattr(decoding, "capture", trace)
    check_against_generate(folder(family), family)
    assert len(graphs) == 1


@devices
@pytest.mark.parametrize("family", [*STATIC, "qwen3.5"])
def test_batched_verifying_gives_the_plain_log_odds(folder, family, device, monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    # Of sizes that Qwen takes as they are, because a GPU's resizing rounds in its own way.
    images = [noise(224, 448), noise(448, 448)]
    questions = ["Is it a man?", "Is it a woman in a long red coat?"]
    settings = settings_for(folder(family)).lvlm
    tuned = OnboardLvlm(settings, exact(device)).verify(images, questions)
    plain = OnboardLvlm(settings, exact(device, optimise=False)).verify(images, questions)
    assert np.ptp(plain) > 0.1
    np.testing.assert_allclose(tuned, plain, atol=0.01)


@needs_cuda
def test_a_gpu_resizes_a_picture_as_the_cpu_does(folder):
    settings = settings_for(folder("qwen3-vl")).lvlm
    _, processor = load_checkpoint(settings, exact())
    there, here = (
        Inputs(processor, FAMILIES["qwen3-vl"], exact(device), settings).picture(IMAGES[0])
        for device in ("cuda", "cpu")
    )
    assert there.is_cuda
    assert (there.cpu().float() - here).abs().mean() < 0.5


def test_verifying_looks_at_each_image_once(folder):
    lvlm = load_lvlm(settings_for(folder("qwen3-vl")))
    with calls_of(transformers.Qwen3VLVisionModel) as calls:
        lvlm.verify(IMAGES, ["Is it?", "Is it not?", "Sure?"])
    assert [len(call["grid_thw"]) for call in calls] == [2]


@pytest.mark.parametrize(
    ("family", "model"),
    [
        ("qwen3-vl", transformers.Qwen3VLForConditionalGeneration),
        ("qwen3.5", transformers.Qwen3_5ForConditionalGeneration),
    ],
)
def test_decoding_stops_when_the_list_closes(tmp_path, family, model):
    chatty = save_lvlm(tmp_path, family, "[] There is no dog here.")
    for optimise, passes in ((True, 1), (False, 8)):
        lvlm = load_lvlm(settings_for(chatty, optimise=optimise))
        with calls_of(model) as calls:
            lvlm.ground(IMAGES[:1], "a dog")
        assert len(calls) == passes


@needs_cuda
@pytest.mark.parametrize("four_bit", [False, True])
def test_half_precision_graphs_give_the_steered_box(tmp_path, four_bit):
    model = save_lvlm(tmp_path, "qwen3-vl", qwen_answer((0, 0, 500, 500)))
    lvlm = load_lvlm(settings_for(model, device="cuda", four_bit=four_bit))
    for _ in range(2):
        boxes = lvlm.ground(IMAGES, "a man")
        np.testing.assert_allclose(boxes, [[[0, 0, 210, 100]], [[0, 0, 130, 150]]])


@needs_cuda
def test_a_full_gpu_is_reported_and_survived(tmp_path):
    model = save_lvlm(tmp_path, "qwen3-vl", qwen_answer((0, 0, 500, 500)))
    lvlm, tiles = load_lvlm(settings_for(model, device="cuda")), [noise(480, 1536)] * 4
    lvlm.ground(IMAGES, "a man")
    with full_gpu(), pytest.raises(OrmotError, match="the LVLM ran out of memory"):
        lvlm.ground(tiles, "a man")
    np.testing.assert_allclose(lvlm.ground(tiles, "a man"), [[[0, 0, 768, 240]]] * 4)
