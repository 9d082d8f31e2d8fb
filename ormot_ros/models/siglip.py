"""SigLIP 2, which tells people apart by a phrase far better than CLIP does."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor
from torch import Tensor

from ormot_ros.models.encoder import Encoder
from ormot_ros.models.network import prepare
from ormot_ros.models.pixels import Standardise
from ormot_ros.models.recipe import Recipe
from ormot_ros.models.runtime import Runtime
from ormot_ros.models.tables import rows_of

_TOKENS = 64
_VOCABULARY = "text_model.embeddings.token_embedding.weight"
_PATCHES = "vision_model.embeddings.patch_embedding.weight"


def is_siglip(folder: Path) -> bool:
    """Tell whether a folder holds a SigLIP 2 of fixed resolution, in transformers' format."""
    try:
        kind = json.loads((folder / "config.json").read_bytes())["model_type"]
    except (OSError, ValueError, KeyError):
        return False
    files = ("model.safetensors", "tokenizer.model", "preprocessor_config.json")
    return kind == "siglip" and all((folder / name).is_file() for name in files)


class Siglip(Encoder):
    """Sees each crop stretched to its square: narrower ones cost it much of its accuracy."""

    cpu_batch = 1

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        super().__init__(runtime)
        processing = json.loads((folder / "preprocessor_config.json").read_bytes())
        self._size = processing["size"]["height"], processing["size"]["width"]
        self._tokenizer = SentencePieceProcessor(str(folder / "tokenizer.model"))
        self._weights = safe_open(folder / "model.safetensors", "pt")
        width, _, patch, _ = self._weights.get_slice(_PATCHES).get_shape()
        self.name, self.folder = f"siglip2-{width}-{patch}-{self._size[0]}", folder

        standardise = Standardise(processing["image_mean"], processing["image_std"])
        vision = Recipe(
            "SigLIP image encoder",
            folder,
            lambda: _Vision(folder, standardise),
            [torch.zeros(1, 3, *self._size)],
            [(1, 3, *self._size)],
            can_replay=True,
        )
        example = self._embedded("a person")[None]
        text = Recipe(
            "SigLIP text encoder", folder, lambda: _Text(folder), [example], [example.shape]
        )
        self._vision, self._text = prepare(vision, runtime), prepare(text, runtime)

    def _read(self, texts: Sequence[str]) -> Tensor:
        return self._text(torch.stack([self._embedded(text) for text in texts]))[0]

    def _embedded(self, text: str) -> Tensor:
        """Give the tokens' vectors as the model was trained on them: lower case, and padded."""
        tokenizer = self._tokenizer
        tokens = [*tokenizer.encode(text.lower())[: _TOKENS - 1], tokenizer.eos_id()]
        padding = [tokenizer.pad_id()] * (_TOKENS - len(tokens))
        return rows_of(self._weights, _VOCABULARY, tokens + padding)


class _Vision(torch.nn.Module):
    def __init__(self, folder: Path, standardise: Standardise) -> None:
        from transformers import SiglipVisionModel

        super().__init__()
        self.tower = SiglipVisionModel.from_pretrained(folder, dtype=torch.float32)
        self.standardise = standardise

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        return (self.tower(self.standardise(pixels)).pooler_output,)


class _Text(torch.nn.Module):
    """The text tower without its vocabulary, which is half of the whole model's weights."""

    def __init__(self, folder: Path) -> None:
        from transformers import SiglipTextModel

        super().__init__()
        model = SiglipTextModel.from_pretrained(folder, dtype=torch.float32)
        # Python 3.10's transformers wraps the tower once more.
        tower = getattr(model, "text_model", model)
        self.places = tower.embeddings.position_embedding
        self.encoder, self.norm, self.head = tower.encoder, tower.final_layer_norm, tower.head

    def forward(self, embedded: Tensor) -> tuple[Tensor]:
        hidden = self.encoder(inputs_embeds=embedded + self.places.weight).last_hidden_state
        return (self.head(self.norm(hidden[:, -1])),)
