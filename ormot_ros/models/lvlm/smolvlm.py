"""SmolVLM as a verifier, without its processor, its vocabulary or its decoding.

All questions about a crop share one pass, in which each sees the picture and itself alone. The 256M
model is the fast choice: it encodes a crop at half its resolution, for a quarter of the work, and
spreads the features over the full grid. That loses hats, bags and patterns, so the 500M does not.
"""

import hashlib
import json
from collections import OrderedDict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from ormot_ros.frame import Floats, Image
from ormot_ros.models.lvlm.wording import yes_or_no
from ormot_ros.models.network import prepare
from ormot_ros.models.recipe import Recipe
from ormot_ros.models.runtime import Runtime
from ormot_ros.models.tables import rows_of

_MODELS = {576: ("smolvlm-256m", 256), 960: ("smolvlm-500m", 512)}
"""By the text model's width: the name, and the side in pixels at which it sees a crop."""
_CROP_TOKENS = 64
_REMEMBERED_CROPS = 96
_BEFORE = "<|im_start|>User:<fake_token_around_image><global-img>"
_AFTER = "<fake_token_around_image>"
_TURN = "<end_of_utterance>\nAssistant:"


def smolvlm_width(folder: Path) -> int | None:
    """Give the width of the small SmolVLM that a folder holds, if it holds one."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        kind, width = config["model_type"], config["text_config"]["hidden_size"]
    except (OSError, ValueError, KeyError):
        return None
    return width if kind == "idefics3" and width in _MODELS else None


class SmolVlm:
    """Answers Yes or No, and nothing else."""

    def __init__(self, folder: Path, width: int, runtime: Runtime) -> None:
        self.name, self._side_px = _MODELS[width]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._before, self._after, self._turn = map(self._tokens, (_BEFORE, _AFTER, _TURN))
        self._tokenizer.encode_special_tokens = True  # From here on, all text is only text.
        self._weights = safe_open(folder / "model.safetensors", "pt")
        answers = [self._tokens(word)[0] for word in (" Yes", " No")]
        yes, no = rows_of(self._weights, "lm_head.weight", answers)
        self._yes_over_no = yes - no
        # In one block, because each crop's own would pin five times its size of the heap.
        self._features = torch.zeros(_REMEMBERED_CROPS, _CROP_TOKENS, width)
        self._slots: OrderedDict[bytes, int] = OrderedDict()

        load = cache(lambda: _load(folder))
        shape = (1, 3, self._side_px, self._side_px)
        eye = Recipe(
            f"LVLM image encoder {self._side_px}",
            folder,
            lambda: _Eye(load(), self._side_px),
            [torch.zeros(shape)],
            [shape],
        )
        example = [torch.zeros(1, 8, width), torch.arange(8)[None], torch.zeros(1, 1, 8, 8)]
        shapes = [(1, -1, width), (1, -1), (1, 1, -1, -1)]
        reader = Recipe("LVLM text model", folder, lambda: _Reader(load()), example, shapes)
        self._eye, self._reader = prepare(eye, runtime), prepare(reader, runtime)

    def verify(self, images: Sequence[Image], questions: Sequence[str]) -> Floats:
        """Give the log-odds of Yes against No for each image (rows) and question (columns)."""
        turns = [[*self._tokens(yes_or_no(question)), *self._turn] for question in questions]
        return np.array([self._log_odds(self._encode(image), turns).tolist() for image in images])

    def _log_odds(self, picture: Tensor, turns: Sequence[Sequence[int]]) -> Tensor:
        table = "model.text_model.embed_tokens.weight"
        text = [*self._after, *(token for turn in turns for token in turn)]
        before, after = (rows_of(self._weights, table, part) for part in (self._before, text))
        inputs = torch.cat([before, picture, after])

        shared = len(self._before) + len(picture) + len(self._after)
        lengths = torch.tensor([shared, *map(len, turns)])
        owner = torch.arange(len(lengths)).repeat_interleave(lengths)
        places = torch.cat([torch.arange(shared), *(shared + torch.arange(len(t)) for t in turns)])
        sees = ((owner == 0) | (owner == owner[:, None])).tril()
        [hidden] = self._reader(
            inputs[None], places[None], torch.where(sees, 0.0, -1e4)[None, None]
        )
        return torch.mv(hidden[0, lengths.cumsum(0)[1:] - 1], self._yes_over_no)

    def _encode(self, image: Image) -> Tensor:
        """Encode a crop, or recall it: a new sentence is asked about the same ones."""
        key = hashlib.sha256(image.tobytes()).digest()
        if key not in self._slots:
            square = cv2.resize(image, (self._side_px,) * 2, interpolation=cv2.INTER_CUBIC)
            pixels = torch.from_numpy(square).permute(2, 0, 1).flip(0)[None] / 127.5 - 1
            [[features]] = self._eye(pixels)
            is_full = len(self._slots) == len(self._features)
            self._slots[key] = self._slots.popitem(last=False)[1] if is_full else len(self._slots)
            self._features[self._slots[key]] = features
        self._slots.move_to_end(key)
        return self._features[self._slots[key]]

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


def _load(folder: Path) -> Any:
    from transformers import Idefics3Model

    return Idefics3Model.from_pretrained(folder, dtype=torch.float32)


class _Eye(torch.nn.Module):
    def __init__(self, model: Any, side_px: int) -> None:
        super().__init__()
        self.tower, self.connector = model.vision_model, model.connector
        self.full = self.tower.embeddings.num_patches_per_side
        self.side = side_px // self.tower.embeddings.patch_size

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        embeddings, step = self.tower.embeddings, self.full // self.side
        places = embeddings.position_embedding.weight.view(self.full, self.full, -1)[::step, ::step]
        patches = embeddings.patch_embedding(pixels).flatten(2).transpose(1, 2) + places.flatten(
            0, 1
        )
        hidden = self.tower.post_layernorm(self.tower.encoder(patches).last_hidden_state)
        grid = hidden.transpose(1, 2).reshape(1, -1, self.side, self.side)
        spread = functional.interpolate(grid, (self.full, self.full), mode="bilinear")
        return (self.connector(spread.flatten(2).transpose(1, 2).contiguous()),)


class _Reader(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model.text_model

    def forward(self, inputs: Tensor, places: Tensor, mask: Tensor) -> tuple[Tensor]:
        output = self.model(
            inputs_embeds=inputs, position_ids=places, attention_mask=mask, use_cache=False
        )
        return (output.last_hidden_state,)
