"""What the LVLM has said about one person, and what that adds up to."""

import math
from collections import deque
from dataclasses import dataclass, field

from ormot_ros.frame import Floats
from ormot_ros.language.memory import View

_MOST_VERDICTS = 8
_MOST_STEPS = 64
_FADE_S = 10.0
_SAME_COLOURS, _OTHER_COLOURS = 0.85, 0.7


@dataclass(frozen=True)
class Verdict:
    """The log-odds of each phrase, in one view."""

    stamp_s: float
    quality: float
    colour: Floats | None
    log_odds: Floats


@dataclass
class Evidence:
    """The verdicts on a person's looks, and on each step of what they did."""

    looks: deque[Verdict] = field(default_factory=lambda: deque(maxlen=_MOST_VERDICTS))
    steps: list[Verdict] = field(default_factory=list)

    def add_step(self, verdict: Verdict) -> None:
        """Keep steps in time order. When they are too many, the least telling goes."""
        self.steps = sorted([*self.steps, verdict], key=lambda each: each.stamp_s)
        if len(self.steps) > _MOST_STEPS:
            older = range(_MOST_STEPS // 2)
            del self.steps[min(older, key=lambda index: self.steps[index].log_odds.max())]

    def pooled(
        self, colour: Floats | None, stamp_s: float, trust_s: float
    ) -> tuple[Floats, float] | None:
        """Give the mean log-odds of the looks, and how many good views that is worth."""
        recent = [each for each in self.looks if stamp_s - each.stamp_s <= trust_s]
        weights = [worth(each, colour, stamp_s) for each in recent]
        total = sum(weights)
        if total < 1e-3:
            return None
        mean = sum(w * each.log_odds for w, each in zip(weights, recent, strict=True)) / total
        return mean, total  # type: ignore[return-value]


def worth(view: View | Verdict, colour: Floats | None, stamp_s: float) -> float:
    """Weigh a view as evidence on whoever has `colour` now.

    If a track has jumped to someone else, the colours differ, and the old views count for nothing.
    """
    alike = 1.0
    if colour is not None and view.colour is not None:
        alike = (float(colour @ view.colour) - _OTHER_COLOURS) / (_SAME_COLOURS - _OTHER_COLOURS)
    return view.quality * min(max(alike, 0.0), 1.0) * math.exp((view.stamp_s - stamp_s) / _FADE_S)
