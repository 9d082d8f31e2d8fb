"""What words of place and motion mean, in degrees, metres and seconds.

Each score is 0.5 at the stated boundary, and falls off smoothly across it.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

from ormot_ros.geometry.body import WALKING_M_S
from ormot_ros.geometry.camera import wrapped
from ormot_ros.geometry.events import PASSING_M, Event
from ormot_ros.geometry.trajectory import Moment
from ormot_ros.language.conditions import Fact

_RECENT_S = 3.0
_RUNNING_M_S = 2.0
_FASTEST_WALK_M_S = 3.2
_BRISK_M_S = 1.5
_SLOW_M_S = 0.9
_EDGE_SHARE = 0.1
# From here on a person is too small to be detected for long.
_LEAVING_M = 15.0
_Test: TypeAlias = Callable[[Moment], float | None]


class Happening(Fact):
    """Holds while something goes on and for a few seconds after. `ever` holds from then on."""

    def __init__(self, name: str, *events: Event, ongoing: _Test = lambda _: 0.0) -> None:
        def within(moment: Moment, span_s: float) -> float | None:
            stamps_s = [moment.events_s[event] for event in events if event in moment.events_s]
            return 1.0 if stamps_s and moment.stamp_s - max(stamps_s) <= span_s else ongoing(moment)

        super().__init__(name, lambda moment: within(moment, _RECENT_S))
        self.ever = Fact(f"{name} (now or earlier)", lambda m: within(m, math.inf))


def sector(name: str, middle_deg: float, reach_deg: float) -> Fact:
    """Within an angle of a bearing."""

    def test(moment: Moment) -> float | None:
        if not moment.has_bearing:
            return None
        off_deg = abs(math.degrees(wrapped(moment.bearing_rad - math.radians(middle_deg))))
        return _over(reach_deg, off_deg, 3)

    return Fact(name, test)


def band(name: str, left: float, right: float) -> Fact:
    """Between two columns of the image, given as shares of its width."""
    return Fact(name, lambda m: min(_over(m.column, left, 0.01), _over(right, m.column, 0.01)))


def edge(side: str) -> Fact:
    """In the outer tenth of the image."""
    left, right = (-1, _EDGE_SHARE) if side == "left" else (1 - _EDGE_SHARE, 2)
    return band(f"at the image's {side} edge", left, right)


def distance(least_m: float, most_m: float) -> Fact:
    """Between two ranges."""

    def test(moment: Moment) -> float:
        softness = 0.06 * moment.range_m
        return min(
            _over(moment.range_m, least_m, softness), _over(most_m, moment.range_m, softness)
        )

    if most_m == math.inf:
        return Fact(f"beyond {least_m:.3g} m", test)
    name = f"{least_m:.3g} to {most_m:.3g} m away" if least_m > 0 else f"within {most_m:.3g} m"
    return Fact(name, test)


def pace(name: str, least_m_s: float, most_m_s: float) -> Fact:
    """Between two speeds over the ground."""

    def test(moment: Moment) -> float | None:
        if moment.velocity_m_s is None:
            return None
        speed = math.hypot(*moment.velocity_m_s)
        softness = 0.05 + 0.05 * speed
        return min(_over(speed, least_m_s, softness), _over(most_m_s, speed, softness))

    return Fact(name, test)


def heading(name: str, course_deg: float, *, from_sight: bool = False) -> Fact:
    """Within 60 degrees of a course, taken from the robot's nose or from its line of sight."""

    def test(moment: Moment) -> float | None:
        if moment.velocity_m_s is None or not (from_sight or moment.has_bearing):
            return None
        x, y = moment.velocity_m_s
        course = math.radians(course_deg) + (moment.bearing_rad if from_sight else 0)
        along = x * math.cos(course) + y * math.sin(course)
        return _over(along, max(WALKING_M_S, math.hypot(x, y) / 2), 0.07)

    return Fact(name, test)


def going_out(side: str) -> Happening:
    """Leaving by one edge of the image, which on a ring is crossing the seam."""
    event = Event.OUT_LEFT if side == "left" else Event.OUT_RIGHT
    return Happening(f"going out at the {side} edge", event, ongoing=_running_off(side))


def coming_in(side: str) -> Happening:
    """Arriving by one edge of the image, across the seam or from out of view."""
    left = Event.OUT_RIGHT, Event.ENTERED_LEFT
    right = Event.OUT_LEFT, Event.ENTERED_RIGHT
    return Happening(f"coming in on the image's {side}", *(left if side == "left" else right))


def _over(value: float, limit: float, softness: float) -> float:
    return 0.5 + 0.5 * math.tanh((value - limit) / softness / 2)


def _running_off(side: str) -> _Test:
    there, going = edge(side).test, ACROSS[side].test
    return lambda m: 0.0 if m.wraps else min(there(m) or 0.0, going(m) or 0.0)


def _going_by(moment: Moment) -> float:
    sideways = max(fact.test(moment) or 0.0 for fact in ACROSS.values())
    return min(sideways, _over(PASSING_M, moment.range_m, 0.25))


def _leaving(moment: Moment) -> float:
    receding = min(RECEDING.test(moment) or 0.0, _over(moment.range_m, _LEAVING_M, 0.25))
    return max(receding, *(test(moment) or 0.0 for test in _RUNNING_OFF))


MOVING = pace("moving", WALKING_M_S, math.inf)
WALKING = pace("walking", WALKING_M_S, _FASTEST_WALK_M_S)
RUNNING = pace("running", _RUNNING_M_S, math.inf)
FAST = pace("moving fast", _BRISK_M_S, math.inf)
SLOW = pace("moving slowly", WALKING_M_S, _SLOW_M_S)
STILL = pace("still", -math.inf, WALKING_M_S)
UPRIGHT = Fact("upright", lambda moment: moment.upright)
APPROACHING = heading("approaching", 180, from_sight=True)
RECEDING = heading("moving away", 0, from_sight=True)
ACROSS = {
    "left": heading("moving left in the image", 90, from_sight=True),
    "right": heading("moving right in the image", -90, from_sight=True),
}
_RUNNING_OFF = [_running_off(side) for side in ACROSS]
CROSSING = Happening("crossing the seam", Event.OUT_LEFT, Event.OUT_RIGHT)
CROSSING_FROM = {
    "left": Happening("crossing the seam, out at the left edge", Event.OUT_LEFT),
    "right": Happening("crossing the seam, out at the right edge", Event.OUT_RIGHT),
}
PASSING = Happening("passing the robot", Event.PASSED, ongoing=_going_by)
ENTERING = Happening("entering the view", Event.ENTERED, Event.RETURNED)
RETURNING = Happening("coming back into view", Event.RETURNED, Event.OUT_LEFT, Event.OUT_RIGHT)
LEAVING = Happening("leaving the view", ongoing=_leaving)
STOPPING = Happening("stopping", Event.STOPPED)
STARTING = Happening("starting to walk", Event.STARTED)
