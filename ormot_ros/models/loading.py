"""The image-text encoder and the embedder that the settings name."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ormot_ros.frame import Floats
from ormot_ros.models.cache import cached
from ormot_ros.models.embedder import Embedder
from ormot_ros.models.encoder import Encoder
from ormot_ros.models.hub import fetch
from ormot_ros.models.recipe import REVISION
from ormot_ros.models.siglip import Siglip, is_siglip
from ormot_ros.settings import Settings
from ormot_ros.settings.engine import AppearanceSettings, ComputeSettings


def load_encoder(settings: AppearanceSettings, compute: ComputeSettings) -> Encoder:
    """Load SigLIP 2 or CLIP, whichever the folder holds."""
    folder = fetch(settings.model)
    if is_siglip(folder):
        return Siglip(folder, compute)

    from ormot_ros.models.clip import Clip  # open_clip takes seconds to import.

    return Clip(folder, settings, compute)


def load_embedder(settings: Settings) -> Embedder | None:
    """Load the embedder, unless no ids are given back or they go by colours alone."""
    is_used = settings.identity.model and settings.tracking.association == "ring"
    return Embedder(settings.identity.model, settings.compute) if is_used else None


def load_vectors(encoder: Encoder, texts: Sequence[str]) -> Floats:
    """Encode many texts that seldom change, once for each model."""

    def encode(draft: Path) -> None:
        np.save(draft / "vectors.npy", encoder.texts(texts))

    return np.asarray(
        np.load(cached("text vectors", encoder.folder, (REVISION, *texts), encode) / "vectors.npy")
    )
