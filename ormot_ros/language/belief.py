"""From the two models' log-odds to the probability that a phrase fits someone."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ormot_ros.frame import Floats
from ormot_ros.language.claims import Kind, split


@dataclass(frozen=True)
class _Weights:
    clip: float
    crowd: float
    lvlm: float
    bias: float


# Logistic fits for CLIP ViT-B/32 and SmolVLM-256M; docs/architecture.md says on what.
_WEIGHTS = {
    Kind.WHOLE: _Weights(0.3, 0.2, 0.2, 2.5),
    Kind.WHO: _Weights(1.5, 0.0, 0.0, 1.2),
    Kind.UPPER: _Weights(1.3, 0.0, 0.7, 2.2),
    Kind.LOWER: _Weights(0.0, 0.0, 1.2, 0.8),
    Kind.ITEM: _Weights(0.7, 0.0, 0.4, 2.5),
    Kind.REST: _Weights(1.4, 0.65, 0.1, -0.3),
}
_HOPEFUL_LOG_ODDS = 1.5


def belief(phrase: str, clip: Floats | None, lvlm: Floats) -> float:
    """Multiply the probabilities of the phrase's claims.

    `clip` has two rows of log-odds, the person's and the crowd's, and `lvlm` one.
    A capable LVLM is asked only the whole phrase, which leaves the other claims NaN, and is taken
    at its word.
    """
    if clip is None or np.isnan(lvlm).any():
        return float(expit(lvlm[0]))
    weights = (_WEIGHTS[claim.kind] for claim in split(phrase))
    odds = [
        w.clip * own - w.crowd * usual + w.lvlm * said + w.bias
        for w, own, usual, said in zip(weights, *clip, lvlm, strict=True)
    ]
    return float(math.prod(expit(odds)))


def promise(phrase: str, clip: Floats) -> float:
    """Give the belief that would follow if the LVLM agreed with every claim."""
    return belief(phrase, clip, np.full(clip.shape[1], _HOPEFUL_LOG_ODDS))
