"""Conditions that compare people with each other: the nearest, the middle one, two at most."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from ormot_ros.geometry.trajectory import Moment, Trajectory
from ormot_ros.language.conditions import All, Bounds, Case, Condition, Trace, all_of

_ORDINALS = ("", "second ", "third ", "fourth ", "fifth ")
# Someone who is published stays so down to this score, and must keep their place until then.
_STILL_MATCHING = 0.425
_SCORE_MARGIN = 0.15


@dataclass(frozen=True)
class Scale:
    """An order of people. Two change places only when their keys cross by more than `margin`."""

    name: str
    key: Callable[[Moment], float]
    margin: float


@dataclass(eq=False)
class Ranked(Condition):
    """Those who take certain `places`, counted from 0, among the people who match.

    With no `scale` the best matches come first, and `places` of None is the middle one.
    Nobody is chosen while someone unjudged could take their place.
    """

    scale: Scale | None
    places: range | None
    among: Condition = field(default_factory=All)

    def __post_init__(self) -> None:
        self.parts = (self.among,)
        self._positions: WeakKeyDictionary[Trajectory, int] = WeakKeyDictionary()

    def narrowed(self, added: Condition) -> "Ranked":
        """Give the same rank among those who also fit another condition."""
        return replace(self, among=all_of([self.among, added]))

    def _bounds(self, cases: Sequence[Case], trace: Trace) -> list[Bounds]:
        scores = self.among.bounds(cases, trace)
        tracks = [subject.trajectory for subject, _, _ in cases]
        bars = [_STILL_MATCHING if track in self._positions else 0.5 for track in tracks]
        sure = {index for index, (low, _) in enumerate(scores) if low > bars[index]}
        order = self._order(cases, scores, [i for i, b in enumerate(scores) if b[1] > bars[i]])
        self._positions = WeakKeyDictionary(
            {tracks[index]: position for position, index in enumerate(order) if index in sure}
        )
        places = self.places or range((len(sure) - 1) // 2, (len(sure) + 1) // 2)
        ranked = [(0.0, 0.0)] * len(cases)
        ahead = 0
        for position, index in enumerate(order):
            low, high = scores[index]
            is_open = self.places is None and len(sure) < len(order)
            if not is_open and ahead in places and position in places:
                ranked[index] = low, high
            elif is_open or (ahead < places.stop and position >= places.start):
                ranked[index] = 0.0, high
            ahead += index in sure
        return ranked

    def _order(self, cases: Sequence[Case], scores: list[Bounds], indices: list[int]) -> list[int]:
        """Sort from the last frame's order, so that noise does not swap two who are level."""
        scale = self.scale
        keys = {i: scale.key(cases[i][1]) if scale else -scores[i][0] for i in indices}
        margin = scale.margin if scale else _SCORE_MARGIN
        before = {i: self._positions.get(cases[i][0].trajectory, len(cases)) for i in indices}
        order: list[int] = []
        for index in sorted(indices, key=lambda i: (before[i], keys[i])):
            position = len(order)
            while position and keys[order[position - 1]] > keys[index] + margin:
                position -= 1
            order.insert(position, index)
        return order

    def has_geometry(self) -> bool:
        """Say that it has."""
        return True

    def __str__(self) -> str:
        if self.places is None:
            return f"the middle one among ({self.among})"
        count = len(self.places)
        if self.scale is None:
            return f"at most {count} among ({self.among})"
        which = f"{count} " if count > 1 else _ORDINALS[self.places.start]
        return f"the {which}{self.scale.name} among ({self.among})"


NEAREST = Scale("nearest", lambda moment: math.log(moment.range_m), 0.08)
FARTHEST = Scale("farthest", lambda moment: -math.log(moment.range_m), 0.08)
LEFTMOST = Scale("leftmost", lambda moment: moment.column, 0.005)
RIGHTMOST = Scale("rightmost", lambda moment: -moment.column, 0.005)
TALLEST = Scale("tallest", lambda moment: -(moment.stature_m or 0.0), 0.03)
SHORTEST = Scale("shortest", lambda moment: moment.stature_m or math.inf, 0.03)
