"""The few numbers from which a scorer decides. None of them sees a word of the phrase."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ormot_ros.frame import Floats

Cues: TypeAlias = Mapping[str, float]
VERDICT = "verdict"

_SCALE = 100.0
_BEST = 10


@dataclass(frozen=True)
class TextVectors:
    """What the encoder of that name made of some phrases, and of the bank."""

    encoder: str
    phrases: Mapping[str, Floats]
    bank: Floats


def encoder_cues(feature: Floats, others: Floats, vectors: TextVectors, phrase: str) -> Cues:
    """Measure how a person's feature fits a phrase. `others` are the other people's features."""
    fit = float(feature @ vectors.phrases[phrase])
    usual = np.sort(vectors.bank @ feature)[-_BEST:].mean()
    return {"margin": _SCALE * (fit - usual)}
