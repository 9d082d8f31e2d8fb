"""The few numbers from which a scorer decides. None of them sees a word of the phrase."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ormot_ros.frame import Floats

Cues: TypeAlias = Mapping[str, float]
ENCODER_CUES = ("fit", "margin", "behind", "plainness")
VERDICT = "verdict"

_SCALE = 100.0
_BEST = 10


@dataclass(frozen=True)
class TextVectors:
    """What the encoder of that name made of some phrases, and of the bank."""

    encoder: str
    phrases: Mapping[str, Floats]
    bank: Floats

    @cached_property
    def mean(self) -> Floats:
        """The mean of the bank's vectors."""
        return np.asarray(self.bank.mean(axis=0))


def encoder_cues(feature: Floats, others: Floats, vectors: TextVectors, phrase: str) -> Cues:
    """Measure how a person's feature fits a phrase. `others` are the other people's features.

    - `fit` is the cosine of the two.
    - `margin` is its lead over the ordinary descriptions that fit this person best.
    - `behind` is how far it falls short of the best other person's, and 0 for someone alone.
    - `plainness` is how like the ordinary descriptions the phrase is: "a man" fits nobody closely.
    """
    text = vectors.phrases[phrase]
    fit = float(feature @ text)
    cues = {
        "fit": fit,
        "margin": fit - np.sort(vectors.bank @ feature)[-_BEST:].mean(),
        "behind": (others.reshape(-1, len(text)) @ text).max(initial=fit) - fit,
        "plainness": vectors.mean @ text,
    }
    return {name: _SCALE * float(value) for name, value in cues.items()}
