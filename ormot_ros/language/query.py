"""A sentence, read and ready to be scored."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ormot_ros.frame import Floats
from ormot_ros.language.conditions import All, Condition, Either, Not, Subject, Trace, all_of
from ormot_ros.language.ranks import Ranked

__all__ = ["Assessment", "Previous", "Query", "Subject"]

Previous: TypeAlias = Literal["same", "other"]


class Assessment(NamedTuple):
    """For each person, the probability that they are meant, and each condition's part in it."""

    scores: Floats
    explanations: list[dict[str, float | None]]


class Query:
    """What the models must judge for a sentence, and how that combines with geometry.

    `looks` are judged on a person's best crops, and `steps` on each remembered view with its
    surroundings. `reading` is one line that says how the sentence was read, and ends
    with any `note` on what to beware of.

    A query that `locks` is about one person: the speaker, the track with `person_id`, or someone
    named by way of the `previous` choice. The condition leaves those last two to the engine.
    """

    def __init__(
        self,
        description: str,
        condition: Condition,
        *,
        note: str = "",
        locks: bool = False,
        person_id: int | None = None,
        previous: Previous | None = None,
    ) -> None:
        self.description = description
        self.locks = locks or person_id is not None or previous is not None
        self.person_id = person_id
        self.previous = previous
        self.reading = self._whom(condition) + (f" ({note})" if note else "")
        self.empty = isinstance(condition, Either) and not condition.parts
        phrases = dict.fromkeys(condition.phrases())
        self.looks = tuple(phrase for phrase, timed in phrases if not timed)
        self.steps = tuple(phrase for phrase, timed in phrases if timed)
        self.has_geometry = condition.has_geometry()
        self._condition = condition

    def narrowed(self, other: "Query") -> "Query":
        """Give the query that a later request for "the other one" makes of this."""
        earlier, added = self._condition, other._condition
        if self.empty:
            condition = added
        elif isinstance(earlier, Ranked) and isinstance(added, Ranked):
            condition = added.narrowed(earlier.among)
        elif isinstance(earlier, Ranked):
            condition = earlier.narrowed(added)
        elif isinstance(added, Ranked):
            condition = added.narrowed(earlier)
        else:
            condition = all_of([earlier, added])
        return Query(other.description, condition, locks=True)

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

    def _whom(self, condition: Condition) -> str:
        if self.person_id is not None:
            return f"person {self.person_id}"
        if self.previous == "same":
            return "the same person as before"
        if self.previous == "other":
            return f"someone else among ({condition})"
        return f"one person, {condition}" if self.locks else str(condition)
