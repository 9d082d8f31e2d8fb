"""Where the detector looks in a pass, and whom the encoder sees again."""

import math
from collections.abc import Iterable

from ormot_ros.frame import Floats
from ormot_ros.geometry.ring import Ring, around, as_boxes, centres, sizes
from ormot_ros.identity.identity import Identity
from ormot_ros.settings import Settings
from ormot_ros.tracking.track import Detections

_EARLY_S = 0.05
_AWAITED_S = 1.0
_LEEWAY = 1.3
_FEATURES_TO_KNOW = 3
_GLIMPSE_S = 0.35
_MUCH_LARGER = 1.5
_BYSTANDERS_SLOWER = 5


class Attention:
    """A wide image is swept now and then. Between, only the people who matter are looked at."""

    def __init__(self, ring: Ring) -> None:
        self._ring = ring
        self._swept_s = -math.inf
        self._is_selective = False

    def focus(
        self, people: Iterable[Identity], stamp_s: float, settings: Settings
    ) -> Floats | None:
        """Give the surroundings of those people, or None if a sweep is due."""
        self._is_selective &= settings.detector.sweep_s > 0
        if stamp_s - self._swept_s >= settings.detector.sweep_s - _EARLY_S:
            return None
        boxes = as_boxes([each.track.box for each in people if each.track.missed_s < _AWAITED_S])
        return self._ring.normalise(around(centres(boxes), sizes(boxes) * _LEEWAY))

    def note(self, found: Detections, stamp_s: float) -> None:
        """Take a pass. The detector looks at all of a narrow image, whatever the focus."""
        if found.region is None:
            self._swept_s = stamp_s
        else:
            self._is_selective = True

    def forget(self) -> None:
        """Make the next pass a sweep."""
        self._swept_s = -math.inf

    def need(self, person: Identity, stamp_s: float, settings: Settings, *, matters: bool) -> float:
        """Say how much someone wants a new feature, from 0 to 1."""
        features, period_s = person.memory.features, settings.appearance.refresh_s or math.inf
        if not features:
            return 1.0
        last = features[-1].observation
        if self._is_selective and not matters:
            is_new = sizes(person.track.box)[1] > _MUCH_LARGER * last.height_px
            return 0.5 * (is_new or stamp_s - last.stamp_s >= _BYSTANDERS_SLOWER * period_s)
        if len(features) < _FEATURES_TO_KNOW:
            return 0.5 * (stamp_s - last.stamp_s >= _GLIMPSE_S)
        return min(0.2 * (stamp_s // period_s - last.stamp_s // period_s), 0.9)
