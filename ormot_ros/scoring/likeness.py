"""CLIP's opinion of each claim, as log-odds against rivals of the same form.

A cosine alone says more about the wording than about the person. Against the same sentence with
another colour in it, the wording cancels.
"""

import numpy as np

from ormot_ros.frame import Floats
from ormot_ros.scoring.claims import PALETTE, PEOPLE, Claim, Kind, split

SCALE = 100.0
"""CLIP's learnt temperature, which turns a difference of cosines into log-odds."""

_ANYONE = ("a person", "a person walking", "a person standing", "a man", "a woman", "a pedestrian")


def prompts(phrase: str) -> list[str]:
    """Give the texts to encode: for each of the phrase's claims, the rivals in turn."""
    return [f"a photo of {text}" for claim in split(phrase) for text in _rivals(claim)]


def log_odds(phrase: str, features: Floats, vectors: Floats) -> Floats:
    """Score each feature (rows) on each claim, given the vectors of the phrase's `prompts`."""
    claims = split(phrase)
    starts = np.cumsum([len(_rivals(claim)) for claim in claims])[:-1]
    logits = SCALE * features @ vectors.T / np.linalg.norm(features, axis=1, keepdims=True)
    odds = [list(map(contrast, claims, np.split(row, starts))) for row in logits]
    return np.add(odds, [claim.allowance for claim in claims])


def contrast(claim: Claim, logits: Floats) -> float:
    """Weigh the claim's options against the rest. Where it has none, the first logit is its own."""
    names = PEOPLE if claim.kind is Kind.WHO else PALETTE
    own = [name in claim.options for name in names] if claim.options else np.arange(len(logits)) < 1
    odds = np.exp(logits - logits.max()) + 1e-9
    return float(np.log(odds[own].sum() / (odds[np.logical_not(own)].sum() + 1e-9)))


def _rivals(claim: Claim) -> list[str]:
    if claim.kind is Kind.WHO:
        return [f"a {who} walking" for who in PEOPLE]
    if claim.kind is Kind.UPPER:
        return [f"a person wearing a {colour} jacket" for colour in PALETTE]
    if claim.options:
        return [f"a person with {colour} {claim.text}" for colour in PALETTE]
    return [claim.text, *_ANYONE]
