"""How well a person's CLIP feature fits a phrase."""

from ormot_ros.frame import Floats

SCALE = 100.0
"""CLIP's learnt temperature, which turns a difference of cosines into log-odds."""


def prompts(phrase: str) -> list[str]:
    """Give the texts to encode: the phrase, then what it is weighed against."""
    return [f"a photo of {phrase}", "a photo of a person"]


def log_odds(features: Floats, vectors: Floats) -> Floats:
    """Score features against the vectors of a phrase's `prompts`."""
    return SCALE * features @ (vectors[0] - vectors[1])
