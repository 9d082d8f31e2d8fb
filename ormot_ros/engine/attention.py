"""Where the detector looks in a pass, and whom the encoder sees again."""

import math
from collections.abc import Mapping
from enum import Flag, auto
from typing import NamedTuple

from ormot_ros.engine.jobs import Focus
from ormot_ros.frame import Floats
from ormot_ros.geometry.ring import as_boxes, sizes
from ormot_ros.identity.identity import Identity
from ormot_ros.settings import Settings
from ormot_ros.tracking.track import Detections

_SHARE_WHILE_BEHIND = 0.25
_SLOWER_WHILE_FOLLOWING = 3
_OVERDUE = 2.0
_AWAITED_S = 1.0
_LIKELY_S = 0.35
_FEATURES_TO_KNOW = 3
_GLIMPSE_S = 0.35
_MUCH_LARGER = 1.5
_BYSTANDERS_SLOWER = 5


class Interest(Flag):
    """Why someone matters to a task."""

    NONE = 0
    WATCHED = auto()
    """Their every move may change the answer, so each pass looks at them."""
    LIKELY = auto()
    """They may be meant, so passes often look at them, and closely if they are hard to see."""
    UNDECIDED = auto()
    """Another feature may change whether they fit."""
    POSSIBLE = auto()
    """A much better view may."""


class Demand(NamedTuple):
    """What all the tasks want of a pass.

    Someone is said to stand in each box that is `pointed` at. While a task `is_searching`, anyone
    may come to matter. With none searching and none `is_lost`, nobody new can. While one
    `is_measuring`, boxes must keep their size from pass to pass.
    """

    people: Mapping[Identity, Interest]
    pointed: Floats
    is_searching: bool = True
    is_lost: bool = False
    is_measuring: bool = False


class Attention:
    """Each pass over a wide image looks at the people who matter, and sweeps on round the rest.

    A detector that `is_behind`, as a live one is, gets shorter passes rather than longer ones.
    """

    def __init__(self) -> None:
        self.is_behind = False
        self._asked_s, self._swept = -math.inf, 0.0
        self._fragments = as_boxes([])
        self._is_selective = False

    @property
    def is_swamped(self) -> bool:
        """Whether it is behind on an image so wide that a pass takes only a part."""
        return self.is_behind and self._is_selective

    def focus(self, demand: Demand, stamp_s: float, settings: Settings) -> Focus:
        """Plan a pass."""
        sweep_s, elapsed_s = settings.detector.sweep_s, stamp_s - self._asked_s
        self._asked_s = stamp_s
        self._is_selective &= sweep_s > 0
        if not (demand.is_searching or demand.is_lost):
            sweep_s *= _SLOWER_WHILE_FOLLOWING
        start, share = self._swept, 1.0
        if sweep_s and math.isfinite(elapsed_s):
            share = min(elapsed_s / sweep_s, _SHARE_WHILE_BEHIND if self.is_behind else 1.0)
        self._swept = (start + share) % 1

        boxes = list(self._fragments)
        faint: list[Identity] = []
        for person, interest in demand.people.items():
            track = person.track
            if track.missed_s >= _AWAITED_S:
                continue
            is_shaky = (track.missed_s or person.doubt) and not demand.is_measuring
            if Interest.LIKELY in interest and (is_shaky or Interest.WATCHED in interest):
                faint.append(person)
            if Interest.WATCHED in interest:
                period_s = 0.0
            elif Interest.LIKELY in interest:
                period_s = _LIKELY_S
            elif track.missed_s or self.is_swamped:  # Windows would make everyone later still.
                period_s = math.inf
            else:  # Whoever stands where two tiles meet is missed by a sweep of one at a time.
                period_s = _OVERDUE * sweep_s
            if stamp_s - track.seen_s >= period_s:
                boxes.append(track.box)
        faint.sort(key=lambda each: (not each.track.missed_s, not each.doubt))
        sought = as_boxes([*demand.pointed, *(each.track.box for each in faint)])
        return Focus(as_boxes(boxes), start, share, sought, demand.is_measuring)

    def note(self, found: Detections, *, is_late: bool) -> None:
        """Take a pass. The detector looks at all of a narrow image, whatever the focus."""
        self.is_behind, self._fragments = is_late, found.fragments
        self._is_selective |= found.region is not None

    def forget(self) -> None:
        """Make the next pass take the whole image."""
        self._asked_s = -math.inf

    def need(self, person: Identity, demand: Demand, stamp_s: float, settings: Settings) -> float:
        """Say how much someone wants a new feature, from 0 to 1."""
        features, period_s = person.memory.features, settings.appearance.refresh_s or math.inf
        # Whoever turns up where someone was lost may well be another.
        if not (features and demand.is_searching) or person.track.missed_s >= _AWAITED_S:
            return float(demand.is_searching)
        last, interest = features[-1].observation, demand.people[person]
        if self._is_selective and Interest.UNDECIDED not in interest:
            is_larger = sizes(person.track.box)[1] > _MUCH_LARGER * last.height_px
            is_new = is_larger and Interest.POSSIBLE in interest
            return 0.5 * (is_new or stamp_s - last.stamp_s >= _BYSTANDERS_SLOWER * period_s)
        if len(features) < _FEATURES_TO_KNOW:
            need = 0.9 if Interest.UNDECIDED in interest else 0.5
            return need * (stamp_s - last.stamp_s >= _GLIMPSE_S)
        return min(0.2 * (stamp_s // period_s - last.stamp_s // period_s), 0.9)
