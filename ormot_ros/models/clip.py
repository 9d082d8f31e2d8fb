"""CLIP through open_clip, as the paper uses it."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import open_clip
import torch
from torch import Tensor

from ormot_ros.errors import OrmotError
from ormot_ros.models.encoder import GPU_BATCH, Encoder
from ormot_ros.models.modules import Standardise
from ormot_ros.models.network import prepare
from ormot_ros.models.recipe import Array, Recipe
from ormot_ros.settings.engine import AppearanceSettings, ComputeSettings

_UPRIGHT_ASPECT = 3 / 7


class Clip(Encoder):
    """Any ViT in open_clip's format."""

    cpu_batch = 4

    def __init__(
        self, folder: Path, settings: AppearanceSettings, compute: ComputeSettings
    ) -> None:
        super().__init__(compute)
        try:
            config = json.loads((folder / "open_clip_config.json").read_bytes())["model_cfg"]
            side, patch = (config["vision_cfg"][key] for key in ("image_size", "patch_size"))
        except (OSError, ValueError, KeyError) as error:
            raise OrmotError(
                f"{settings.model} is neither SigLIP 2 nor an open_clip ViT"
            ) from error
        columns = round(side / patch * (_UPRIGHT_ASPECT if settings.upright else 1))
        self._size = (side, columns * patch)
        self.name, self.folder = f"clip-{config['embed_dim']}-{patch}-{side}", folder
        self._tokenizer = open_clip.SimpleTokenizer()

        load = cache(lambda: open_clip.create_model(f"local-dir:{folder}"))
        vision = Recipe(
            f"CLIP image encoder {columns}",
            folder,
            lambda: _Vision(load().visual, columns),
            [np.zeros((2, *self._size, 3), np.uint8)],
            [(-1, *self._size, 3)],
            can_replay=True,
            gpu_batch=GPU_BATCH,
        )
        tokens = self._tokenizer(["a person", "someone"])[:, :8].numpy()
        text = Recipe("CLIP text encoder", folder, lambda: _Text(load()), [tokens], [(-1, -1)])
        self._vision, self._text = prepare(vision, compute), prepare(text, compute)

    def _read(self, text: str) -> Array:
        # CLIP's own control tokens, such as <end_of_text>, all stand in angle brackets.
        tokens = self._tokenizer([text.replace("<", "< ")]).numpy()
        return np.asarray(self._text(tokens[:, : tokens.argmax() + 1])[0][0])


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
