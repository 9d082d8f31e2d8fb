"""A guess at who fits a sentence, from embeddings. It only orders the encoder's backlog."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ormot_ros.frame import Floats, unit
from ormot_ros.scoring.cues import TextVectors

HUNCH = Path(__file__).with_name("hunch.npz")
"""For one `encoder`: the `mean` embedding, `axes` along which people spread by 1, and the `shifts`
of a feature for a step along each."""


class Hunch:
    """Foresees a person's feature by a linear map, and holds that against some phrases."""

    def __init__(self, vectors: TextVectors, phrases: Sequence[str]) -> None:
        self._probes: Floats | None = None
        with np.load(HUNCH) as fitted:
            self._mean = fitted["mean"]
            if phrases and fitted["encoder"] == vectors.encoder:
                peculiar = np.array([vectors.phrases[each] for each in phrases]) - vectors.mean
                self._probes = unit(peculiar @ fitted["shifts"].T) @ fitted["axes"].T

    def __call__(self, embedding: Floats | None) -> float:
        """Say by how many standard deviations someone fits better than the usual person."""
        if embedding is None or self._probes is None:
            return 0.0
        return float((self._probes @ (embedding - self._mean)).max())
