"""Real LVLM architectures with random weights, steered to say what they are told to.

The steering is in the weights, so the saved folder loads like any checkpoint, in any process,
and every layer still does its full work.
"""

import json
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

# Its constructors take more than their annotations admit.
tf: Any = transformers

_END = "<|im_end|>"
_START = "<|assistant|>"
_ROLES = {
    "image_token": "<|image_pad|>",
    "video_token": "<|video_pad|>",
    "context_image_token": "<|image_pad|>",
    "start_image_token": "<|vision_start|>",
    "end_image_token": "<|vision_end|>",
}
_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{% for part in message.content %}"
    "{% if part.type == 'image' %}<|vision_start|><|image_pad|><|vision_end|>"
    "{% else %}{{ part.text }}{% endif %}{% endfor %}<|im_end|>{% endfor %}<|assistant|>"
)
# Qwen spends a token on each digit, word and run of punctuation: about 30 for a box.
_PIECE = r"\d| ?[A-Za-z]+| ?[^\sA-Za-z\d]+\n*|\s"
_LOUDNESS = 100

_TINY = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2}
_TINY_TEXT = {**_TINY, "num_attention_heads": 4, "num_key_value_heads": 2, "vocab_size": 1024}
_TINY_VIT = {**_TINY, "num_attention_heads": 2, "image_size": 56, "patch_size": 14}
_TINY_QWEN_VIT = {"hidden_size": 32, "intermediate_size": 32, "depth": 2, "num_heads": 2}
_TINY_QWEN_VIT |= {"out_hidden_size": 64}


def qwen_answer(*boxes: Sequence[int]) -> str:
    """Write boxes as Qwen does."""
    lines = ["\t" + json.dumps({"bbox_2d": list(box), "label": "person"}) for box in boxes]
    return "```json\n[\n" + ",\n".join(lines) + "\n]\n```\n"


def save_lvlm(
    folder: Path,
    architecture: str,
    answer: str | None,
    *,
    agrees: bool = True,
    device: str = "cpu",
) -> str:
    """Save a model that replies `answer` to any prompt, and prefers Yes to No if it `agrees`.

    Without an answer it is left unsteered, and babbles according to all that it has seen.
    """
    tokenizer, chain = _tokenizer(answer or "")
    config, processor = ARCHITECTURES[architecture](tokenizer)
    config.tie_word_embeddings = False
    config.image_token_id = tokenizer.image_token_id
    text = config.get_text_config()
    text.bos_token_id, text.eos_token_id = None, tokenizer.eos_token_id
    if answer is None:
        text.initializer_range = 0.5
    torch.manual_seed(0)
    with torch.device(device):
        dtype = torch.float32 if device == "cpu" else torch.bfloat16
        model = tf.AutoModelForImageTextToText.from_config(config, dtype=dtype)
    if answer is not None:
        _steer(model, chain, tokenizer.convert_tokens_to_ids(["Yes", "No"]), agrees)
    tf.logging.disable_progress_bar()
    model.save_pretrained(folder)
    processor.chat_template = _TEMPLATE
    processor.save_pretrained(folder)
    return str(folder)


def save_smolvlm(folder: Path) -> str:
    """Save a SmolVLM-500M of two layers, with no processor: the verifier needs none."""
    tokenizer, _ = _tokenizer("")
    tokenizer.add_tokens([" Yes", " No"])
    text = {"model_type": "llama", "hidden_size": 960, "intermediate_size": 64, "vocab_size": 1024}
    text |= {"num_hidden_layers": 2, "num_attention_heads": 15, "num_key_value_heads": 5}
    vision = _TINY_VIT | {"image_size": 512, "patch_size": 16}
    config = tf.Idefics3Config(
        text_config=text | {"pad_token_id": 0}, vision_config=vision, scale_factor=4
    )
    torch.manual_seed(0)
    tf.logging.disable_progress_bar()
    tf.Idefics3ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def _tokenizer(answer: str) -> tuple[Any, list[int]]:
    """Give a tokenizer of bytes, with a token of its own for each step through the answer."""
    spell = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    steps: list[str] = []
    pauses: list[str] = []
    unsaid = ""
    for piece in re.findall(_PIECE, answer):
        # A token has one successor, so a repeated piece waits, behind a silent token, for the next.
        unsaid += spell.pre_tokenize_str(piece)[0][0]
        if unsaid in steps:
            pauses.append(f"<|pause_{len(pauses)}|>")
            steps.append(pauses[-1])
        else:
            steps.append(unsaid)
            unsaid = ""
    if unsaid:
        raise ValueError(f"the answer must not end in a piece that it has used: {unsaid!r}")
    words = dict.fromkeys([*sorted(spell.alphabet()), "Ye", "Yes", "No", *steps])
    merges = [("Y", "e"), ("Ye", "s"), ("N", "o")]
    backend = Tokenizer(models.BPE({word: index for index, word in enumerate(words)}, merges))
    backend.pre_tokenizer, backend.decoder = spell, decoders.ByteLevel()
    backend.add_special_tokens(["<|im_start|>", _START, *pauses])
    tokenizer = tf.PreTrainedTokenizerFast(
        tokenizer_object=backend,
        eos_token=_END,
        pad_token="<|endoftext|>",
        extra_special_tokens=_ROLES,
    )
    return tokenizer, tokenizer.convert_tokens_to_ids([_START, *steps, _END])


@torch.no_grad()
def _steer(model: Any, chain: list[int], yes_and_no: list[int], agrees: bool) -> None:
    """Make each token of the chain so loud that it alone reaches the head, and names the next."""
    embeddings, head = model.get_input_embeddings().weight, model.get_output_embeddings().weight
    for token, following in pairwise(chain):
        direction = torch.randn_like(embeddings[token]).sign()
        embeddings[token] = _LOUDNESS * direction
        head[following] = 20 * direction / len(direction)
    chosen, other = yes_and_no if agrees else reversed(yes_and_no)
    head[chosen], head[other] = head[chain[1]] / 4, 0


def _mrope(*sections: int) -> dict[str, Any]:
    rope = {"rope_type": "default", "rope_theta": 1e6, "mrope_section": list(sections)}
    return {"rope_parameters": rope}


def _qwen25(tokenizer: Any, text: dict[str, Any], vision: dict[str, Any]) -> tuple[Any, Any]:
    text = text | {"bos_token_id": None, "eos_token_id": None}
    config = tf.Qwen2_5_VLConfig(text_config=text, vision_config=vision)
    images, videos = tf.Qwen2VLImageProcessor(), tf.Qwen2VLVideoProcessor()
    return config, tf.Qwen2_5_VLProcessor(images, tokenizer, videos)


def _qwen25_7b(tokenizer: Any) -> tuple[Any, Any]:
    text = {"hidden_size": 3584, "intermediate_size": 18944, "num_hidden_layers": 28}
    text |= {"num_attention_heads": 28, "num_key_value_heads": 4, "vocab_size": 152064}
    vision = {"hidden_size": 1280, "intermediate_size": 3420, "out_hidden_size": 3584}
    return _qwen25(tokenizer, text | _mrope(16, 24, 24), vision)


def _qwen25_tiny(tokenizer: Any) -> tuple[Any, Any]:
    vision = {**_TINY_QWEN_VIT, "fullatt_block_indexes": [1]}
    return _qwen25(tokenizer, _TINY_TEXT | _mrope(2, 3, 3), vision)


def _qwen3_processor(tokenizer: Any) -> Any:
    images = tf.Qwen2VLImageProcessor(patch_size=16)
    return tf.Qwen3VLProcessor(images, tokenizer, tf.Qwen3VLVideoProcessor())


def _qwen3(tokenizer: Any) -> tuple[Any, Any]:
    text = {**_TINY_TEXT, **_mrope(4, 2, 2), "head_dim": 16}
    vision = {**_TINY_QWEN_VIT, "deepstack_visual_indexes": [0]}
    return tf.Qwen3VLConfig(text_config=text, vision_config=vision), _qwen3_processor(tokenizer)


def _qwen3_4b(tokenizer: Any) -> tuple[Any, Any]:
    text = {"hidden_size": 2560, "intermediate_size": 9728, "num_hidden_layers": 36}
    text |= {"num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 151936}
    vision = {"hidden_size": 1024, "intermediate_size": 4096, "out_hidden_size": 2560, "depth": 24}
    config = tf.Qwen3VLConfig(
        text_config=text | _mrope(24, 20, 20),
        vision_config={**vision, "deepstack_visual_indexes": [5, 11, 17]},
    )
    return config, _qwen3_processor(tokenizer)


def _qwen35(tokenizer: Any) -> tuple[Any, Any]:
    text = {**_TINY_TEXT, **_mrope(4, 2, 2), "head_dim": 64}
    text |= {"layer_types": ["linear_attention", "full_attention"]}
    text |= {"linear_key_head_dim": 8, "linear_value_head_dim": 8}
    text |= {"linear_num_key_heads": 2, "linear_num_value_heads": 2}
    config = tf.Qwen3_5Config(text_config=text, vision_config=dict(_TINY_QWEN_VIT))
    return config, _qwen3_processor(tokenizer)


def _internvl(tokenizer: Any) -> tuple[Any, Any]:
    text = {**_TINY_TEXT, "model_type": "qwen3", "head_dim": 16}
    config = tf.InternVLConfig(text_config=text, vision_config=dict(_TINY_VIT), image_seq_length=4)
    images = tf.GotOcr2ImageProcessor(size={"height": 56, "width": 56})
    videos = tf.InternVLVideoProcessor()
    return config, tf.InternVLProcessor(images, tokenizer, videos, image_seq_length=4)


def _llava_next(tokenizer: Any) -> tuple[Any, Any]:
    grids = {"image_grid_pinpoints": [[56, 112], [112, 56], [112, 112]]}
    config = tf.LlavaNextConfig(
        text_config=dict(_TINY_TEXT), vision_config=dict(_TINY_VIT), **grids
    )
    images = tf.LlavaNextImageProcessor(size={"shortest_edge": 56}, crop_size=56, **grids)
    return config, tf.LlavaNextProcessor(
        images, tokenizer, 14, "default", num_additional_image_tokens=1
    )


def _deepseek_vl(tokenizer: Any) -> tuple[Any, Any]:
    sam = {**_TINY, "num_attention_heads": 2, "mlp_dim": 64, "output_channels": 16}
    sam |= {"image_size": 64, "window_size": 2}
    config = tf.DeepseekVLHybridConfig(
        text_config=dict(_TINY_TEXT),
        vision_config=dict(_TINY_VIT),
        high_res_vision_config={**sam, "global_attn_indexes": [1]},
    )
    images = tf.DeepseekVLHybridImageProcessor(
        size={"height": 56, "width": 56}, high_res_size={"height": 64, "width": 64}
    )
    return config, tf.DeepseekVLHybridProcessor(images, tokenizer, num_image_tokens=16)


ARCHITECTURES: dict[str, Callable[[Any], tuple[Any, Any]]] = {
    "qwen2.5-vl-7b": _qwen25_7b,
    "qwen3-vl-4b": _qwen3_4b,
    "qwen2.5-vl": _qwen25_tiny,
    "qwen3-vl": _qwen3,
    "qwen3.5": _qwen35,
    "internvl3.5": _internvl,
    "llava-next": _llava_next,
    "deepseek-vl": _deepseek_vl,
}
"""All are tiny but the first two."""
