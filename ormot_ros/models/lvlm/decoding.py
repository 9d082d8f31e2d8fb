"""Greedy decoding in which every step has the same shapes, so that CUDA can replay it.

A step of `generate` launches over a thousand small kernels from Python. Here the step reads and
writes only tensors that stay in place, and a GPU replays it as one graph. The CPU runs the same
step, uncaptured.
"""

import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any

import torch
from transformers import StaticCache

from ormot_ros.models.graphs import capture

_CAPACITY_STEP = 256
_KEPT_SHAPES = 2
# Experts, sliding windows, recurrent layers and rotary tables that grow all branch in Python on
# what the tensors hold, which a graph cannot do.
_DENSE_DECODERS = ("llama", "qwen2", "qwen3", "qwen2_5_vl_text", "qwen3_vl_text")
_FIXED_ROTARY = ("default", "linear", "llama3")


def has_static_step(model: Any) -> bool:
    """Tell whether a model's decoding step is known to be the same for every token."""
    text = model.config.get_text_config()
    return (
        text.model_type in _DENSE_DECODERS
        and text.rope_parameters["rope_type"] in _FIXED_ROTARY
        and set(getattr(text, "layer_types", None) or ()) <= {"full_attention"}
        and text._attn_implementation == "sdpa"
    )


def fuse_norms(model: Any) -> None:
    """Give a dense decoder torch's RMSNorm, which is one kernel where transformers' is eight."""
    for parent in list(model.get_decoder().modules()):
        for name, norm in parent.named_children():
            if type(norm).__name__.endswith("RMSNorm"):
                fused = torch.nn.RMSNorm(norm.weight.shape, norm.variance_epsilon)
                fused.weight = norm.weight
                setattr(parent, name, fused)


class StaticDecoder:
    """Decodes batches, and keeps the caches and graphs of the latest shapes."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._steppers: dict[tuple[int, int], _Stepper] = {}

    def decode(
        self, batch: Mapping[str, Any], max_tokens: int, is_done: Callable[[list[int]], bool]
    ) -> list[list[int]]:
        """Give each row's new tokens, up to the one after which it is done."""
        rows, length = batch["input_ids"].shape
        stepper = self._stepper(rows, length + max_tokens)
        stepper.prefill(batch)
        answers: list[list[int]] = [[] for _ in range(rows)]
        open_rows = list(range(rows))
        for count in range(max_tokens):
            if count:
                stepper.advance()
            tokens = stepper.tokens.flatten().tolist()
            for row in open_rows:
                answers[row].append(tokens[row])
            open_rows = [row for row in open_rows if not is_done(answers[row])]
            if not open_rows:
                break
        return answers

    def release(self) -> None:
        """Give up the caches and graphs."""
        self._steppers.clear()

    def _stepper(self, rows: int, length: int) -> "_Stepper":
        # Rounding up lets sentences of different lengths share a graph.
        shape = rows, math.ceil(length / _CAPACITY_STEP) * _CAPACITY_STEP
        stepper = self._steppers.pop(shape, None)
        if len(self._steppers) >= _KEPT_SHAPES:
            del self._steppers[next(iter(self._steppers))]
        self._steppers[shape] = stepper or _Stepper(self._model, *shape)
        return self._steppers[shape]


class _Stepper:
    """The state of one batch, in tensors that are only ever changed in place."""

    def __init__(self, model: Any, rows: int, capacity: int) -> None:
        self._model = model
        self._cache = StaticCache(model.config, max_cache_len=capacity)
        # Python 3.10's transformers has only the old name, and would ignore the new one.
        is_new = "cache" in inspect.signature(model.forward).parameters
        self._options = {"cache" if is_new else "past_key_values": self._cache, "use_cache": True}
        self.tokens = torch.zeros(rows, 1, dtype=torch.long, device=model.device)
        self._positions = torch.zeros_like(self.tokens)
        self._slots = torch.zeros_like(self.tokens)
        self._visible = torch.zeros(rows, capacity, dtype=torch.bool, device=model.device)
        self._replay = capture(self._step, model.device)

    def prefill(self, batch: Mapping[str, Any]) -> None:
        """Read the prompts, which are padded on the left, and choose the first tokens."""
        mask = batch["attention_mask"]
        length = mask.shape[1]
        self._cache.reset()
        self._choose(**batch)
        self._visible.zero_()
        self._visible[:, :length] = mask.bool()
        self._slots.fill_(length)
        # Qwen's M-RoPE skips padding, and gives an image as many positions as its longer side.
        shortfall = getattr(self._model.base_model, "rope_deltas", None)
        if shortfall is None:
            self._positions.fill_(length)
        else:
            self._positions.copy_(mask.sum(dim=1, keepdim=True) + shortfall)

    def advance(self) -> None:
        """Replace each row's token with the next."""
        self._replay()

    def _step(self) -> None:
        self._visible.scatter_(1, self._slots, True)
        self._choose(
            input_ids=self.tokens,
            position_ids=self._positions,
            attention_mask=self._visible[:, None, None, :],
        )
        self._positions += 1
        self._slots += 1

    def _choose(self, **inputs: Any) -> None:
        output = self._model(**inputs, **self._options, logits_to_keep=1)
        self.tokens.copy_(output.logits.argmax(dim=-1))
