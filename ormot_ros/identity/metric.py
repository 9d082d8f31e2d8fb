"""Which differences between embeddings count here, learnt from how each person varies."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from ormot_ros.frame import Floats
from ormot_ros.identity.gallery import Gallery, Sample

_BATCH, _MEMORY = 32, 3000
# A direction counts half once people vary along it this many times as much as along the usual one.
_SHRINKAGE = 2.0
_PRIOR_SAMPLES = 100


class Metric:
    """Discounts what changes while a person stays the same: their pose, the light, the floor.

    This is within-class covariance normalisation, with each gallery as a class.
    """

    def __init__(self) -> None:
        self._deviations: list[Floats] = []
        self._scatter, self._count = np.zeros(()), 0.0
        self._factor: Floats | None = None

    def learn(self, sample: Sample, gallery: Gallery) -> None:
        """Take a sample that is surely of a gallery's person."""
        if sample.is_clear and sample.embedding is not None and gallery.mean_embedding is not None:
            self._deviations.append(sample.embedding - gallery.mean_embedding)
        if len(self._deviations) >= _MEMORY:  # For hours, nobody may need comparing.
            self._refit()

    def whiten(self, embeddings: Floats) -> Floats:
        """Map rows to a space in which a person varies about equally in every direction."""
        if len(self._deviations) >= _BATCH:
            self._refit()
        if self._factor is None:
            return embeddings
        return np.asarray(
            solve_triangular(self._factor, embeddings.T, lower=True, check_finite=False).T
        )

    def _refit(self) -> None:
        deviations, self._deviations = np.array(self._deviations), []
        kept = np.exp(-len(deviations) / _MEMORY)
        self._scatter = kept * self._scatter + deviations.T @ deviations
        self._count = kept * self._count + len(deviations)
        usual = self._scatter.diagonal().mean() * (1 + _PRIOR_SAMPLES / self._count)
        ridge = max(_SHRINKAGE * usual, 1e-6) * np.eye(len(self._scatter))
        self._factor = cholesky(self._scatter + ridge, lower=True)
