"""What a sentence asks of one person, as a tree that can be scored.

Every score is a pair of bounds. They are equal once everything is judged, and an unjudged look is
(0, 1), which stays no match under negation.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias
from weakref import WeakKeyDictionary

from ormot_ros.geometry.trajectory import Moment, Trajectory

Bounds: TypeAlias = tuple[float, float]
_UNKNOWN = (0.0, 1.0)


@dataclass(frozen=True)
class Subject:
    """All that is known of a visible person.

    `looks` has a probability for each phrase that has been judged. `steps` has, for each phrase,
    the stamp and the probability of every judged view, in time order.
    """

    trajectory: Trajectory
    looks: Mapping[str, float] = field(default_factory=dict)
    steps: Mapping[str, Sequence[tuple[float, float]]] = field(default_factory=dict)


Case: TypeAlias = tuple[Subject, Moment, Mapping[str, float]]
"""A person, the moment at which to take them, and what has been judged for that moment."""
Trace: TypeAlias = dict["Condition", list[Bounds]]


class Condition(ABC):
    """A part of a sentence. Its `str` says how it was read."""

    parts: tuple["Condition", ...] = ()

    def bounds(self, cases: Sequence[Case], trace: Trace) -> list[Bounds]:
        """Score each case, and leave the scores of this and of its parts in `trace`."""
        trace[self] = scores = self._bounds(cases, trace)
        return scores

    @abstractmethod
    def _bounds(self, cases: Sequence[Case], trace: Trace) -> list[Bounds]: ...

    def phrases(self, *, timed: bool = False) -> Iterator[tuple[str, bool]]:
        """Give each phrase that a model must judge, and whether it is judged view by view."""
        for part in self.parts:
            yield from part.phrases(timed=timed)

    def has_geometry(self) -> bool:
        """Tell whether anything in it goes by where people are, or how they move."""
        return any(part.has_geometry() for part in self.parts)

    def _joined(self, word: str) -> str:
        return f" {word} ".join(f"({p})" if len(p.parts) > 1 else str(p) for p in self.parts)


class Look(Condition):
    """A noun phrase for the models to judge."""

    def __init__(self, phrase: str) -> None:
        self.phrase = phrase

    def _bounds(self, cases: Sequence[Case], trace: Trace) -> list[Bounds]:
        """Pass on the models' judgement."""
        return [_exactly(judged.get(self.phrase)) for _, _, judged in cases]

    def phrases(self, *, timed: bool = False) -> Iterator[tuple[str, bool]]:
        """Give the phrase."""
        yield self.phrase, timed

    def __str__(self) -> str:
        return f'"{self.phrase}"'


class Fact(Condition):
    """Something that geometry answers. `test` gives None while it cannot tell."""

    def __init__(self, name: str, test: Callable[[Moment], float | None]) -> None:
        self.name = name
        self.test = test

    def _bounds(self, cases: Sequence[Case], trace: Trace) -> list[Bounds]:
        """Test each moment."""
        return [_exactly(self.test(moment)) for _, moment, _ in cases]

    def has_geometry(self) -> bool:
        """Say that it has."""
        return True

    def __str__(self) -> str:
        return self.name


class Not(Condition):
    """The opposite."""

    def __init__(self, part: Condition) -> None:
        self.parts = (part,)

    def _bounds(self, cases: Sequence[Case], trace: Trace) -> list[Bounds]:
        """Mirror the bounds."""
        return [(1 - high, 1 - low) for low, high in self.parts[0].bounds(cases, trace)]

    def __str__(self) -> str:
        return f"not {self._joined('')}"


class All(Condition):
    """Every part holds. With no parts, that is everyone."""

    def __init__(self, *parts: Condition) -> None:
        self.parts = parts

    def _bounds(self, cases: Sequence[Case], trace: Trace) -> list[Bounds]:
        """Take the weakest part, so that 0.5 stays the threshold however many there are."""
        return _combined(min, self.parts, cases, trace) if self.parts else [(1.0, 1.0)] * len(cases)

    def __str__(self) -> str:
        return self._joined("and") or "everyone"


class Either(Condition):
    """Some part holds. With no parts, that is nobody."""

    def __init__(self, *parts: Condition) -> None:
        self.parts = parts

    def _bounds(self, cases: Sequence[Case], trace: Trace) -> list[Bounds]:
        """Take the strongest part."""
        return _combined(max, self.parts, cases, trace) if self.parts else [(0.0, 0.0)] * len(cases)

    def __str__(self) -> str:
        return self._joined("or") or "nobody"


class Then(Condition):
    """The parts held one after another, within the track's memory."""

    def __init__(self, *parts: Condition) -> None:
        self.parts = parts
        self._phrases = [phrase for phrase, _ in self.phrases()]
        # Memory changes twice a second, and scores are asked for on every frame.
        self._known: WeakKeyDictionary[Trajectory, tuple[object, Bounds]] = WeakKeyDictionary()

    def _bounds(self, cases: Sequence[Case], trace: Trace) -> list[Bounds]:
        """Find the run of instants, one for each part in order, whose weakest is strongest."""
        return [self._recalled(subject) for subject, _, _ in cases]

    def phrases(self, *, timed: bool = False) -> Iterator[tuple[str, bool]]:
        """Give the phrases, all of which are judged view by view."""
        return super().phrases(timed=True)

    def __str__(self) -> str:
        return f"first {self._joined('then')}" if self.parts[1:] else f"earlier {self._joined('')}"

    def _recalled(self, subject: Subject) -> Bounds:
        trajectory = subject.trajectory
        views = [tuple(subject.steps.get(phrase, ())) for phrase in self._phrases]
        key = trajectory.history[-1].stamp_s, views
        if trajectory not in self._known or self._known[trajectory][0] != key:
            best = self._best_run(self._instants(subject))
            self._known[trajectory] = key, (best, best if all(views) else 1.0)
        return self._known[trajectory][1]

    def _instants(self, subject: Subject) -> list[Case]:
        history = list(subject.trajectory.history)
        stamps_s = [moment.stamp_s for moment in history]
        judged: dict[float, dict[str, float]] = {stamp_s: {} for stamp_s in stamps_s}
        for phrase in self._phrases:
            for stamp_s, probability in subject.steps.get(phrase, ()):
                judged.setdefault(stamp_s, {})[phrase] = probability
        return [
            (subject, history[max(bisect_right(stamps_s, stamp_s) - 1, 0)], judged[stamp_s])
            for stamp_s in sorted(judged)
        ]

    def _best_run(self, instants: Sequence[Case]) -> float:
        best = 0.0
        ready = [1.0] * len(instants)
        for part in self.parts:
            best = 0.0
            for index, (low, _) in enumerate(part.bounds(instants, {})):
                ready[index], best = best, max(best, min(ready[index], low))
        return best


def all_of(parts: Sequence[Condition]) -> Condition:
    """Join conditions with "and", without needless nesting or repeats."""
    flat = [p for part in parts for p in (part.parts if isinstance(part, All) else [part])]
    flat = list({str(part): part for part in flat}.values())
    return flat[0] if len(flat) == 1 else All(*flat)


def any_of(parts: Sequence[Condition]) -> Condition:
    """Join conditions with "or", without needless nesting."""
    flat = [p for part in parts for p in (part.parts if isinstance(part, Either) else [part])]
    return flat[0] if len(flat) == 1 else Either(*flat)


def _exactly(probability: float | None) -> Bounds:
    return _UNKNOWN if probability is None else (probability, probability)


def _combined(
    pick: Callable[[Sequence[float]], float],
    parts: Sequence[Condition],
    cases: Sequence[Case],
    trace: Trace,
) -> list[Bounds]:
    by_case = zip(*(part.bounds(cases, trace) for part in parts), strict=True)
    return [(pick([b[0] for b in each]), pick([b[1] for b in each])) for each in by_case]
