"""When someone was seen. Whoever was seen at the same time is someone else."""

import math
from collections.abc import Iterable

from ormot_ros.geometry.intervals import joined

_MOST_SPANS = 32
# One person can have two boxes for a moment, as when a track ends and another begins.
_TOGETHER_S = 0.25


class Presence:
    """A bounded number of spans on the registry's clock."""

    def __init__(self, spans_s: Iterable[tuple[float, float]] = ()) -> None:
        self._spans_s = joined(spans_s)

    @property
    def last_s(self) -> float:
        """When the person was last seen."""
        return self._spans_s[-1][1] if self._spans_s else -math.inf

    def note(self, start_s: float, end_s: float) -> None:
        """Note a time in which the person was seen. The shortest gap closes if there are many."""
        spans = joined([*self._spans_s, (start_s, end_s)])
        if len(spans) > _MOST_SPANS:
            at = min(range(len(spans) - 1), key=lambda i: spans[i + 1][0] - spans[i][1])
            spans[at : at + 2] = [(spans[at][0], spans[at + 1][1])]
        self._spans_s = spans

    def absorb(self, other: "Presence") -> None:
        """Take in other times of the same person."""
        for span in other._spans_s:
            self.note(*span)

    def forget_since(self, time_s: float) -> None:
        """Take back the times from when the track went over to someone else."""
        self._spans_s = [(a, min(b, time_s)) for a, b in self._spans_s if a < time_s]

    def overlaps(self, other: "Presence") -> bool:
        """Tell whether two people were seen at the same time."""
        shared_s, ours, theirs = 0.0, len(self._spans_s) - 1, len(other._spans_s) - 1
        while min(ours, theirs) >= 0 and shared_s <= _TOGETHER_S:
            (start, end), (their_start, their_end) = self._spans_s[ours], other._spans_s[theirs]
            shared_s += max(min(end, their_end) - max(start, their_start), 0)
            ours, theirs = (ours - 1, theirs) if start > their_start else (ours, theirs - 1)
        return shared_s > _TOGETHER_S
