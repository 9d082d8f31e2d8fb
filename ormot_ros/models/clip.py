"""CLIP through open_clip: the paper's two-crop feature, and text in the same space."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import open_clip
import torch
from torch import Tensor
from torch.nn import functional

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Floats
from ormot_ros.models.hub import fetch
from ormot_ros.models.network import prepare
from ormot_ros.models.pixels import Pixels, Standardise
from ormot_ros.models.recipe import Recipe
from ormot_ros.models.runtime import Runtime
from ormot_ros.settings.engine import AppearanceSettings

_UPRIGHT_ASPECT = 3 / 7


class Clip:
    """Gives features that are not yet normalised."""

    def __init__(self, settings: AppearanceSettings, runtime: Runtime) -> None:
        folder = fetch(settings.model)
        try:
            config = json.loads((folder / "open_clip_config.json").read_bytes())["model_cfg"]
            side, patch = (config["vision_cfg"][key] for key in ("image_size", "patch_size"))
        except (OSError, ValueError, KeyError) as error:
            raise OrmotError(f"{settings.model} is not a CLIP ViT in open_clip's format") from error
        columns = round(side / patch * (_UPRIGHT_ASPECT if settings.upright else 1))
        self._size = (side, columns * patch)
        # On a CPU, a larger batch is no faster, and each size keeps memory of its own.
        self._batch = 16 if runtime.device.type == "cuda" else 4
        self._fills_batches = runtime.is_tuned_gpu
        self._tokenizer = open_clip.SimpleTokenizer()

        load = cache(lambda: open_clip.create_model(f"local-dir:{folder}"))
        vision = Recipe(
            f"CLIP image encoder {columns}",
            folder,
            lambda: _Vision(load().visual, columns),
            [torch.zeros(2, 3, *self._size)],
            [(-1, 3, *self._size)],
            can_replay=True,
        )
        tokens = self._tokenizer(["a person", "someone"])[:, :8]
        text = Recipe("CLIP text encoder", folder, lambda: _Text(load()), [tokens], [(-1, -1)])
        self._vision, self._text = prepare(vision, runtime), prepare(text, runtime)

    def regions(self, pixels: Pixels, boxes: Floats) -> Floats:
        """Encode what is inside each box."""
        count = len(boxes)
        if self._fills_batches:  # One recording then serves any crowd.
            boxes = np.resize(boxes, (count + -count % self._batch, 4))
        batches = np.split(boxes, range(self._batch, len(boxes), self._batch))
        features = [self._vision(pixels.crops(batch, self._size))[0] for batch in batches]
        return torch.cat(features)[:count].numpy().astype(np.float64)

    def texts(self, texts: Sequence[str]) -> Floats:
        """Encode texts as unit vectors. CLIP reads the first 75 tokens of each."""
        # CLIP's own control tokens, such as <end_of_text>, all stand in angle brackets.
        tokens = self._tokenizer([text.replace("<", "< ") for text in texts])
        [features] = self._text(tokens[:, : int(tokens.argmax(dim=1).max()) + 1])
        return functional.normalize(features, dim=1).numpy().astype(np.float64)


class _Vision(torch.nn.Module):
    """The image tower, for a picture that fills only the middle columns of its square."""

    def __init__(self, tower: Any, columns: int) -> None:
        super().__init__()
        rows, everything = tower.grid_size
        first, places = (everything - columns) // 2, tower.positional_embedding.data
        middle = places[1:].view(rows, everything, -1)[:, first : first + columns]
        kept = torch.cat([places[:1], middle.flatten(0, 1)])
        tower.positional_embedding = torch.nn.Parameter(kept)
        self.tower = tower
        self.standardise = Standardise(tower.preprocess_cfg["mean"], tower.preprocess_cfg["std"])

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        return (self.tower(self.standardise(pixels)),)


class _Text(torch.nn.Module):
    """The text tower without its padding, which is most of its 77 tokens."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: Tensor) -> tuple[Tensor]:
        model, length = self.model, tokens.shape[1]
        hidden = model.token_embedding(tokens) + model.positional_embedding[:length]
        hidden = model.transformer(hidden, attn_mask=model.attn_mask[:length, :length])
        ends = hidden[torch.arange(tokens.shape[0], device=tokens.device), tokens.argmax(dim=1)]
        return (model.ln_final(ends) @ model.text_projection,)
