"""The few numbers from which a scorer decides. None of them sees a word of the phrase."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from ormot_ros.frame import Floats

Cues: TypeAlias = Mapping[str, float]
ENCODER_CUES = ("fit", "margin", "behind", "lead", "plainness")
VERDICT = "verdict"

_SCALE = 100.0
_BEST = 10
# A crowd of this many is believed half.
_SMALL_CROWD = 2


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


class Others(NamedTuple):
    """The features of everyone else: who has a track, and who is remembered from this place."""

    tracked: Floats
    remembered: Floats


def encoder_cues(feature: Floats, others: Others, vectors: TextVectors, phrase: str) -> Cues:
    """Measure how a person's feature fits a phrase.

    - `fit` is the cosine of the two.
    - `margin` is its lead over the ordinary descriptions that fit this person best.
    - `behind` is how far it falls short of the best other person's, and 0 for someone alone.
    - `lead` is how much more the phrase stands out for this person than for the usual one here.
    - `plainness` is how like the ordinary descriptions the phrase is: "a man" fits nobody closely.
    """
    text = vectors.phrases[phrase]
    fit, peculiar = float(feature @ text), text - vectors.mean
    tracked, crowd = (each.reshape(-1, len(text)) for each in others)
    cues = {
        "fit": fit,
        "margin": fit - np.sort(vectors.bank @ feature)[-_BEST:].mean(),
        "behind": (tracked @ text).max(initial=fit) - fit,
        "lead": (feature @ peculiar - crowd @ peculiar).sum() / (len(crowd) + _SMALL_CROWD),
        "plainness": vectors.mean @ text,
    }
    return {name: _SCALE * float(value) for name, value in cues.items()}
