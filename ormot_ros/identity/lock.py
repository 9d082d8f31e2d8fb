"""The lock on one person: chosen once, and from then on held by identity alone."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit, logit

from ormot_ros.follow import Follow
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.identity.identity import Identity
from ormot_ros.result import Box

# A lock is for good, so it asks more than a match does: log-odds to add, and more to lock at once.
_CAUTION, _SURENESS = 1.75, 2.0
_STEADY_S = 0.5
_POINTING_S = 0.6
# Any less, and it is often whoever stands in front of the person meant.
POINTING_IOU = 0.5
_POINTING_M = 1.5


class Lock:
    """Holds an `id`, once one is chosen. Those in `passed_over` were refused by the user."""

    def __init__(self, id: int | None = None, passed_over: frozenset[int] = frozenset()) -> None:
        self.id = id
        self.belief = 1.0
        self.passed_over = passed_over
        self.has_missed = False
        """Whether a place was pointed at in which nobody stood."""
        self.doubted: Box | None = None
        """The box of someone at that place whose id is in doubt."""
        self._leader: int | None = None
        self._since_s: float | None = None

    def choose(
        self,
        people: Sequence[Identity],
        beliefs: Mapping[int, float],
        bar: float,
        stamp_s: float,
        *,
        by_looks: bool,
    ) -> None:
        """Take whoever fits best, at once if that is sure, and else once they have led a while."""
        least = logit(bar) + _CAUTION * by_looks
        bar, sure = expit([least, least + _SURENESS])
        fitting = [each for each in people if each.is_confirmed and beliefs[each.id] > bar]
        # Of people who fit about equally, the nearest is the likeliest to be meant.
        best = max(
            fitting,
            key=lambda each: beliefs[each.id] - 0.01 * math.log(each.trajectory.now.range_m),
            default=None,
        )
        leader = best.id if best else None
        if leader != self._leader or self._since_s is None or stamp_s < self._since_s:
            self._leader, self._since_s = leader, stamp_s
        if leader and (beliefs[leader] >= sure or stamp_s - self._since_s >= _STEADY_S):
            self.id, self.belief = leader, beliefs[leader]

    def point(self, people: Sequence[Identity], place: Follow, ring: Ring, stamp_s: float) -> None:
        """Take whoever is at a place. Soon someone else could be there, so it gives up then."""
        self._since_s = stamp_s if self._since_s is None else self._since_s
        self.has_missed |= not 0 <= stamp_s - self._since_s <= _POINTING_S
        people = [each for each in people if not each.track.missed_s]
        if self.has_missed or not people:
            return
        if place.point_m is None:
            boxes = as_boxes([each.track.box for each in people])
            fits = ring.iou(boxes, as_boxes(place.box or ()))[:, 0] - POINTING_IOU
        else:
            places = (each.trajectory.now for each in people)
            positions = [at.range_m * np.exp(1j * at.bearing_rad) for at in places]
            fits = _POINTING_M - np.abs(np.subtract(positions, complex(*place.point_m)))
        best = people[int(fits.argmax())] if fits.max() > 0 else None
        self.doubted = tuple(best.track.box.tolist()) if best else None
        if best and best.is_confirmed:
            self.id = best.id
