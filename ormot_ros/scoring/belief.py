"""From the two models' log-odds to the probability that a phrase fits someone."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from ormot_ros.frame import Floats
from ormot_ros.scoring.claims import Kind, split


@dataclass(frozen=True)
class _Weights:
    clip: float
    crowd: float
    lvlm: float
    bias: float


# For CLIP ViT-B/32 and SmolVLM-256M; docs/benchmarks.md says how they were chosen.
_WEIGHTS = {
    Kind.WHOLE: _Weights(0.4, 0.45, 0.15, -1.3),
    Kind.WHO: _Weights(1.9, 0.0, 0.0, 1.4),
    Kind.UPPER: _Weights(2.0, 0.0, 0.7, 4.6),
    Kind.LOWER: _Weights(0.0, 0.0, 0.75, 0.6),
    Kind.ITEM: _Weights(1.0, 0.0, 0.4, 3.0),
    Kind.REST: _Weights(0.85, 0.05, 0.0, 1.2),
}
_HOPEFUL_LOG_ODDS = 1.5
_CERTAIN = 0.999


def belief(phrase: str, clip: Floats | None, lvlm: Floats) -> float:
    """Multiply the probabilities of the parts, and shift that by how the whole phrase fits.

    `clip` has two rows of log-odds, the person's and the crowd's, and `lvlm` one.
    Without `clip`, the LVLM is taken at its word on the whole phrase.
    """
    if clip is None:
        return float(expit(lvlm[0]))
    weights = (_WEIGHTS[claim.kind] for claim in split(phrase))
    odds = [
        w.clip * own - w.crowd * usual + w.lvlm * said + w.bias
        for w, own, usual, said in zip(weights, *clip, lvlm, strict=True)
    ]
    return float(expit(odds[0] + logit(math.prod(expit(odds[1:])) * _CERTAIN)))


def promise(phrase: str, clip: Floats) -> float:
    """Give the belief that would follow if the LVLM agreed with every claim."""
    return belief(phrase, clip, np.full(clip.shape[1], _HOPEFUL_LOG_ODDS))
