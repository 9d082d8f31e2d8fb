"""A sentence, read and ready to be scored."""

from collections.abc import Sequence

import numpy as np

from ormot_ros.frame import Floats
from ormot_ros.language.conditions import Condition, Either, Subject

__all__ = ["Query", "Subject"]


class Query:
    """What the models must judge for a sentence, and how that combines with geometry.

    `looks` are judged on a person's best crops, and `steps` on each remembered view with its
    surroundings. `reading` is one line that says how the sentence was read.
    """

    def __init__(self, description: str, condition: Condition) -> None:
        self.description = description
        self.reading = str(condition)
        self.empty = isinstance(condition, Either) and not condition.parts
        phrases = dict.fromkeys(condition.phrases())
        self.looks = tuple(phrase for phrase, timed in phrases if not timed)
        self.steps = tuple(phrase for phrase, timed in phrases if timed)
        self._condition = condition

    def score(self, subjects: Sequence[Subject]) -> Floats:
        """Give the probability that each visible person is meant. Over 0.5 is a match."""
        cases = [(subject, subject.trajectory.now, subject.looks) for subject in subjects]
        return np.array([low for low, _ in self._condition.bounds(cases)], dtype=np.float64)
