"""A sentence, read and ready to be scored."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ormot_ros.frame import Floats
from ormot_ros.language.conditions import All, Condition, Either, Not, Subject, Trace

__all__ = ["Assessment", "Query", "Subject"]


class Assessment(NamedTuple):
    """For each person, the probability that they are meant, and each condition's part in it."""

    scores: Floats
    explanations: list[dict[str, float | None]]


class Query:
    """What the models must judge for a sentence, and how that combines with geometry.

    `looks` are judged on a person's best crops, and `steps` on each remembered view with its
    surroundings. `reading` is one line that says how the sentence was read, and ends
    with any `note` on what to beware of.
    """

    def __init__(self, description: str, condition: Condition, *, note: str = "") -> None:
        self.description = description
        self.reading = f"{condition} ({note})" if note else str(condition)
        self.empty = isinstance(condition, Either) and not condition.parts
        phrases = dict.fromkeys(condition.phrases())
        self.looks = tuple(phrase for phrase, timed in phrases if not timed)
        self.steps = tuple(phrase for phrase, timed in phrases if timed)
        self._condition = condition

    def score(self, subjects: Sequence[Subject]) -> Floats:
        """Give the probability that each visible person is meant. Over 0.5 is a match."""
        return self.assess(subjects).scores

    def explain(self, subjects: Sequence[Subject]) -> list[dict[str, float | None]]:
        """Give each person's score on each condition, by its reading. None is unjudged."""
        return self.assess(subjects).explanations

    def assess(self, subjects: Sequence[Subject]) -> Assessment:
        """Give what `score` and `explain` do, from one pass."""
        cases = [(subject, subject.trajectory.now, subject.looks) for subject in subjects]
        trace: Trace = {}
        scores = [low for low, _ in self._condition.bounds(cases, trace)]
        explanations: list[dict[str, float | None]] = [{} for _ in subjects]
        for condition, scored in trace.items():
            if not isinstance(condition, All | Either | Not):
                reading = str(condition)
                for explanation, (low, high) in zip(explanations, scored, strict=True):
                    explanation[reading] = float(low) if low == high else None
        return Assessment(np.array(scores, dtype=np.float64), explanations)
