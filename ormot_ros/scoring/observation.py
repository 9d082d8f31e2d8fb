"""What the models have said about one person, and what that adds up to."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ormot_ros.frame import Floats
from ormot_ros.tracking.colour import likeness

_FADE_S = 10.0
_SAME_COLOURS, _OTHER_COLOURS = 0.86, 0.68


@dataclass(frozen=True, eq=False)
class Observation:
    """When someone was seen, how well (0 to 1), in what colours and how large."""

    stamp_s: float
    quality: float
    colour: Floats | None
    height_px: float = 0.0

    def clarity(self, colour: Floats | None) -> float:
        """Say how well it shows whoever has `colour` now.

        If a track has jumped to someone else, the colours differ, and it counts for nothing.
        """
        same = 1.0
        if colour is not None and self.colour is not None:
            same = (float(likeness(colour, self.colour)) - _OTHER_COLOURS) / (
                _SAME_COLOURS - _OTHER_COLOURS
            )
        return self.quality * min(max(same, 0), 1)

    def worth(self, colour: Floats | None, stamp_s: float) -> float:
        """Weigh it as evidence, which fades with age."""
        return self.clarity(colour) * math.exp((self.stamp_s - stamp_s) / _FADE_S)


@dataclass(frozen=True)
class Measurement:
    """What a model made of an observation: the encoder's feature, or the LVLM's log-odds."""

    observation: Observation
    values: Floats


def pool(
    measurements: Iterable[Measurement], colour: Floats | None, stamp_s: float
) -> Floats | None:
    """Average the measurements that still describe whoever has `colour`, if any do."""
    weighed = [(each.observation.worth(colour, stamp_s), each.values) for each in measurements]
    total = sum(weight for weight, _ in weighed)
    if total < 1e-6:
        return None
    return np.asarray(np.sum([weight * values for weight, values in weighed], axis=0) / total)
