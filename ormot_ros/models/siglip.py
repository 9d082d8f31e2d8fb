"""SigLIP 2, which tells people apart by a phrase far better than CLIP does."""

import json
from functools import partial
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

from ormot_ros.models import calibration
from ormot_ros.models.encoder import GPU_BATCH, Encoder
from ormot_ros.models.hub import model_config
from ormot_ros.models.network import prepare
from ormot_ros.models.recipe import Array, Recipe, module
from ormot_ros.models.tables import Tables
from ormot_ros.settings.engine import ComputeSettings

_TOKENS = 64
# What layers of 8 bits cost in accuracy is known for this model, and no other.
_MEASURED = "siglip2-768-16-224"
_VOCABULARY = "text_model.embeddings.token_embedding.weight"
_PATCHES = "vision_model.embeddings.patch_embedding.weight"


def is_siglip(folder: Path) -> bool:
    """Tell whether a folder holds a SigLIP 2 of fixed resolution, in transformers' format."""
    files = ("model.safetensors", "tokenizer.model", "preprocessor_config.json")
    is_whole = all((folder / name).is_file() for name in files)
    return is_whole and model_config(folder).get("model_type") == "siglip"


class Siglip(Encoder):
    """Sees each crop stretched to its square: narrower ones cost it much of its accuracy."""

    cpu_batch = 1

    def __init__(self, folder: Path, compute: ComputeSettings) -> None:
        super().__init__(compute)
        processing = json.loads((folder / "preprocessor_config.json").read_bytes())
        self._size = processing["size"]["height"], processing["size"]["width"]
        self._tokenizer = SentencePieceProcessor(str(folder / "tokenizer.model"))
        self._tables = Tables(folder)
        width, _, patch, _ = self._tables.shape(_PATCHES)
        self.name, self.folder = f"siglip2-{width}-{patch}-{self._size[0]}", folder

        crop, words = np.zeros((1, *self._size, 3), np.uint8), self._embedded("a person")
        vision = Recipe(
            "SigLIP image encoder",
            folder,
            module("SiglipVision", folder),
            [crop],
            [crop.shape],
            partial(calibration.crops, self._size) if self.name == _MEASURED else None,
            is_transformer=True,
            can_replay=True,
            gpu_batch=GPU_BATCH,
        )
        text = Recipe(
            "SigLIP text encoder", folder, module("SiglipText", folder), [words], [words.shape]
        )
        self._vision, self._text = prepare(vision, compute), prepare(text, compute)

    def _read(self, text: str) -> Array:
        return np.asarray(self._text(self._embedded(text))[0][0])

    def _embedded(self, text: str) -> Array:
        """Give the tokens' vectors as the model was trained on them: lower case, and padded."""
        tokenizer = self._tokenizer
        tokens = [*tokenizer.encode(text.lower())[: _TOKENS - 1], tokenizer.eos_id()]
        padding = [tokenizer.pad_id()] * (_TOKENS - len(tokens))
        return self._tables.rows(_VOCABULARY, tokens + padding)[None]
