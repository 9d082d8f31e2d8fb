"""From cues to the probability that a phrase fits someone."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from scipy.special import expit

from ormot_ros.errors import OrmotError
from ormot_ros.scoring.cues import VERDICT, Cues

WEIGHTS = Path(__file__).with_name("weights.json")
BIAS = "bias"
HOPELESS = 0.07
"""Below this prior, the LVLM's Yes would not make a match, so it is not asked."""


class Scorer(Protocol):
    """Joins the encoder's cues, if there are any, with the LVLM's verdict."""

    def prior(self, cues: Cues | None) -> float:
        """Give the probability before the LVLM has looked, which orders its queue."""

    def belief(self, cues: Cues | None, log_odds: float) -> float | None:
        """Give the probability after it has, or None if that cannot be told yet."""


class AtItsWord:
    """For an LVLM that nothing was fitted for: it looks at everyone, and alone decides."""

    def prior(self, cues: Cues | None) -> float:
        """Rank by the encoder, and rule nobody out."""
        return 0.5 + float(expit(cues["margin"])) / 2 if cues else 0.5

    def belief(self, cues: Cues | None, log_odds: float) -> float:
        """Take the log-odds as they are."""
        return float(expit(log_odds))


@dataclass(frozen=True)
class Fitted:
    """Two logistic models, for one encoder and one LVLM."""

    before: Mapping[str, float]
    after: Mapping[str, float]

    def prior(self, cues: Cues | None) -> float:
        """Weigh the cues. Someone who has not been encoded yet waits at the end of the queue."""
        return _logistic(self.before, cues) if cues else HOPELESS

    def belief(self, cues: Cues | None, log_odds: float) -> float | None:
        """Weigh the cues and the verdict, which is not to be trusted alone."""
        return _logistic(self.after, {**cues, VERDICT: log_odds}) if cues else None


class Scorers:
    """The scorers in a weights file, by default the package's."""

    def __init__(self, path: str = "") -> None:
        self.file = file = Path(path).expanduser() if path else WEIGHTS
        try:
            document = json.loads(file.read_bytes())
            self._fitted = {
                (entry["encoder"], entry["lvlm"]): Fitted(entry["before"], entry["after"])
                for entry in document["scorers"]
            }
            self._same = [dict(entry) for entry in document["same_person"]]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise OrmotError(f"grounding.weights: {file} is not a weights file: {error}") from error

    def of(self, encoder: str, lvlm: str) -> Scorer:
        """Give the scorer for the models of these names."""
        return self._fitted.get((encoder, lvlm)) or AtItsWord()

    def same_person(self, cues: Cues) -> float:
        """Give the log of how much likelier the cues are for one person than for two.

        The first set of weights that has all of its cues decides.
        """
        usable = (each for each in self._same if each.keys() <= {*cues, BIAS})
        return _log_odds(next(usable, {}), cues)


def _log_odds(weights: Mapping[str, float], cues: Cues) -> float:
    values = {**cues, BIAS: 1.0}
    return sum(weight * values[name] for name, weight in weights.items())


def _logistic(weights: Mapping[str, float], cues: Cues) -> float:
    return float(expit(_log_odds(weights, cues)))
