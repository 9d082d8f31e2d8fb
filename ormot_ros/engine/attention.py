"""Where the detector looks in a pass, and whom the encoder sees again."""

import math
from collections.abc import Mapping

from ormot_ros.engine.jobs import Focus
from ormot_ros.geometry.ring import Ring, around, as_boxes, centres, sizes
from ormot_ros.identity.identity import Identity
from ormot_ros.settings import Settings
from ormot_ros.tracking.track import Detections

_SHARE_WHILE_BEHIND = 0.25
_OVERDUE = 2.0
_AWAITED_S = 1.0
_LEEWAY = 1.3
_FEATURES_TO_KNOW = 3
_GLIMPSE_S = 0.35
_MUCH_LARGER = 1.5
_BYSTANDERS_SLOWER = 5


class Attention:
    """Each pass over a wide image looks at the people who matter, and sweeps on round the rest.

    A detector that `is_behind`, as a live one is, gets shorter passes rather than longer ones.
    """

    def __init__(self, ring: Ring) -> None:
        self.is_behind = False
        self._ring = ring
        self._asked_s, self._swept = -math.inf, 0.0
        self._fragments = as_boxes([])
        self._is_selective = False

    def focus(
        self, people: Mapping[Identity, bool], stamp_s: float, settings: Settings
    ) -> Focus | None:
        """Plan a pass, given whether each person matters. None is the whole image."""
        sweep_s, elapsed_s, self._asked_s = (
            settings.detector.sweep_s,
            stamp_s - self._asked_s,
            stamp_s,
        )
        self._is_selective &= sweep_s > 0
        if not sweep_s or math.isinf(elapsed_s):
            return None
        share = min(elapsed_s / sweep_s, _SHARE_WHILE_BEHIND if self.is_behind else 1.0)
        start, self._swept = self._swept, (self._swept + share) % 1
        # Someone who stands where two tiles meet is missed by a sweep that takes one at a time.
        tracks = (
            each.track
            for each, matters in people.items()
            if each.track.missed_s < _AWAITED_S
            if matters
            or (not each.track.missed_s and stamp_s - each.track.seen_s > _OVERDUE * sweep_s)
        )
        boxes = as_boxes([*(track.box for track in tracks), *self._fragments])
        return Focus(
            self._ring.normalise(around(centres(boxes), sizes(boxes) * _LEEWAY)), start, share
        )

    def note(self, found: Detections, *, is_late: bool) -> None:
        """Take a pass. The detector looks at all of a narrow image, whatever the focus."""
        self.is_behind, self._fragments = is_late, found.fragments
        self._is_selective |= found.region is not None

    def forget(self) -> None:
        """Make the next pass take the whole image."""
        self._asked_s = -math.inf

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
