"""Things that happen to a track at one instant, and are remembered afterwards."""

import math
from collections.abc import Mapping
from enum import Enum

from ormot_ros.geometry.body import WALKING_M_S
from ormot_ros.geometry.camera import wrapped
from ormot_ros.geometry.ring import Ring
from ormot_ros.geometry.seam import SeamWatch
from ormot_ros.result import Box

_ENTERING_S = 2.0
_SETTLING_S = 1.25
_ABSENCE_S = 2.0
PASSING_M = 4.0
_PASSING_RAD = math.radians(20)


class Event(Enum):
    """What can happen. Left and right are the image's."""

    OUT_LEFT = "went out at the left edge and came in at the right"
    OUT_RIGHT = "went out at the right edge and came in at the left"
    ENTERED = "entered the view"
    ENTERED_LEFT = "entered the view on its left"
    ENTERED_RIGHT = "entered the view on its right"
    RETURNED = "came back into view"
    PASSED = "passed the robot"
    STOPPED = "stopped walking"
    STARTED = "started walking"


class Events:
    """Watches one track. `stamps_s` has each event's latest time, and is copied on write."""

    def __init__(self, ring: Ring, *, newcomer: bool) -> None:
        self.stamps_s: Mapping[Event, float] = {}
        self._ring = ring
        self._newcomer = newcomer
        self._first_s = math.inf
        self._first_side = Event.ENTERED_LEFT
        self._last_s = math.inf
        self._seam = SeamWatch(ring)
        self._closing = False
        self._walking = False

    def see(self, stamp_s: float, box: Box) -> None:
        """Note what the box alone tells."""
        width = self._ring.width
        column = (box[0] + box[2]) / 2 % width
        if stamp_s < self._first_s:
            self._first_s = stamp_s
            self._first_side = Event.ENTERED_LEFT if column < width / 2 else Event.ENTERED_RIGHT
        if stamp_s - self._last_s > _ABSENCE_S:
            self._note(Event.RETURNED, stamp_s)
        self._last_s = stamp_s
        if edge := self._seam.exit_edge(box):
            self._note(Event.OUT_LEFT if edge == "left" else Event.OUT_RIGHT, stamp_s)

    def move(
        self, stamp_s: float, bearing_rad: float, range_m: float, velocity: tuple[float, float]
    ) -> None:
        """Note what the person's own motion tells."""
        speed = math.hypot(*velocity)
        walking = speed > WALKING_M_S * (0.6 if self._walking else 1.4)
        age_s = stamp_s - self._first_s
        if walking != self._walking and age_s > _SETTLING_S:
            self._note(Event.STARTED if walking else Event.STOPPED, stamp_s)
        self._walking = walking
        if not walking:
            self._closing = False
            return

        # The detector also finds people late who were there all along, but those keep still.
        if self._newcomer and age_s < _ENTERING_S:
            self._newcomer = False
            self._note(Event.ENTERED, stamp_s)
            self._note(self._first_side, stamp_s)

        outward = abs(wrapped(math.atan2(velocity[1], velocity[0]) - bearing_rad))
        if outward > math.pi / 2 + _PASSING_RAD:
            self._closing = True
        elif outward < math.pi / 2 and self._closing:
            self._closing = False
            # Someone who turns on their heel goes from inward to outward without going sideways.
            if range_m < PASSING_M and outward > _PASSING_RAD:
                self._note(Event.PASSED, stamp_s)

    def _note(self, event: Event, stamp_s: float) -> None:
        self.stamps_s = {**self.stamps_s, event: stamp_s}
