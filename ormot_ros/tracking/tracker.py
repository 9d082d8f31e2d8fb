"""Everyone's identity, carried on every frame and updated whenever detections come."""

import itertools
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ormot_ros.frame import Floats
from ormot_ros.geometry.ring import Ring, areas, as_boxes
from ormot_ros.settings.engine import TrackingSettings
from ormot_ros.tracking import colour, flow
from ormot_ros.tracking.association import AppearanceAssociation, Association, RingAssociation
from ormot_ros.tracking.kalman import KalmanState
from ormot_ros.tracking.slide import slide_px
from ormot_ros.tracking.track import Detections, Track, blend, occlusion

_MOST_REPLAYED_STEPS = 6
_HITS_TO_COAST = 5
_BREAK_S = 1.0
_HIDDEN_DOUBT = 2.0
_CLEAR_SHARE = 0.3
_TURN_MEMORY_S = 0.5
_TURN_GAIN = 0.3


@dataclass(frozen=True)
class Match:
    """A track as the detector saw it: which row of the detections, and what share is hidden.

    It was last seen `elapsed_s` before. For `missed_s` of that the detector had missed it, or there
    had been no frames.
    """

    track: Track
    row: int
    hidden: float
    elapsed_s: float
    missed_s: float


@dataclass(frozen=True)
class _Step:
    stamp_s: float
    grey: flow.Grey | None
    turned_px: float


@dataclass
class _Hold:
    """The tracks as they stood in the frame that the detector has, and the frames since."""

    step: _Step
    motion: KalmanState
    since: list[_Step] = field(default_factory=list)


class RingTracker:
    """Call `predict` for each frame and `update` for each set of detections.

    If detections take a while, call `hold` on the frame that they will describe.
    """

    def __init__(
        self, settings: TrackingSettings, ring: Ring, ids: Iterator[int] | None = None
    ) -> None:
        self.settings = settings
        self.tracks: list[Track] = []
        self._ring = ring
        self._ids = ids or itertools.count(1)
        self.association = _association(settings.association, ring)
        self._motion = KalmanState.start(as_boxes([]))
        self._now = _Step(-np.inf, None, 0.0)
        self._detected_s = self._interrupted_s = self._resumed_s = -np.inf
        self._hold: _Hold | None = None
        self._is_blind, self._turn_px_s = False, 0.0

    def predict(
        self, stamp_s: float, grey: flow.Grey | None = None, turn_px: float | None = None
    ) -> None:
        """Carry the tracks to a new frame, which the camera's turn has slid by `turn_px`.

        Where the turn is not known, it is worked out from how all the detections move together.
        """
        if stamp_s - self._now.stamp_s > _BREAK_S:
            self._resumed_s = stamp_s
        self._is_blind = turn_px is None
        if turn_px is None:
            turn_px = self._turn_px_s * min(stamp_s - self._now.stamp_s, _TURN_MEMORY_S)
        else:
            self._turn_px_s = 0.0
        self._carry(_Step(stamp_s, grey, self._now.turned_px + turn_px))
        if self._hold:
            self._hold.since.append(self._now)
            if len(self._hold.since) > 4 * _MOST_REPLAYED_STEPS:
                del self._hold.since[-2::-2]  # The detector may never answer.
        self._place()

    def hold(self) -> None:
        """Make the next `update` apply to this frame, however many follow before it comes."""
        self._hold = _Hold(self._now, self._motion)

    def update(self, found: Detections, threshold: float = 0.0) -> list[Match]:
        """Match detections to the tracks as they stood then, and carry the outcome to now."""
        hold, self._hold = self._hold or _Hold(self._now, self._motion), None
        self._now, self._motion = hold.step, hold.motion
        if self._is_blind and self.association.follows_turns:
            self._follow_turn(found.boxes)
        matches = self._match(found, threshold)
        stride = math.ceil(len(hold.since) / _MOST_REPLAYED_STEPS) or 1
        for step in hold.since[::-stride][::-1]:
            self._carry(step)
        self._place()
        return matches

    def interrupt(self) -> None:
        """Trust no track until it is detected in a later frame."""
        self._interrupted_s = self._now.stamp_s

    def drop(self, tracks: Collection[Track]) -> None:
        """Forget tracks whose people have been found elsewhere."""
        keep = np.array([track not in tracks for track in self.tracks], bool)
        self.tracks = list(itertools.compress(self.tracks, keep))
        self._motion = self._motion.joined(KalmanState.start(as_boxes([])), keep)

    def visible(self) -> list[Track]:
        """Give the tracks that are fit to publish."""
        boxes = as_boxes([track.box for track in self.tracks])
        inside = areas(boxes) > 1
        return list(itertools.compress(self.tracks, self._current() & inside))

    def _current(self) -> np.ndarray:
        seen_s = np.array([track.seen_s for track in self.tracks])
        coasts = np.array([track.hits >= _HITS_TO_COAST for track in self.tracks], bool)
        present = (
            np.array([track.missed_s for track in self.tracks]) <= coasts * self.settings.coast_s
        )
        present &= seen_s > self._interrupted_s
        return np.asarray(present & (self._now.stamp_s - seen_s <= self.settings.stale_s))

    def _carry(self, step: _Step) -> None:
        before, self._now = self._now, step
        elapsed_s = step.stamp_s - before.stamp_s
        if not self.tracks or elapsed_s <= 0:
            return
        motion, turn_px = self._motion, step.turned_px - before.turned_px
        # Flow would follow whatever hides a person whom the detector has lost.
        seen = np.array([not track.missed_s for track in self.tracks])
        if before.grey and step.grey and seen.any():
            expected = motion.velocity[seen] * elapsed_s + [turn_px, 0]
            surprise, sigma = np.zeros_like(motion.centre), np.full(len(seen), np.inf)
            surprise[seen], sigma[seen] = flow.follow(
                before.grey, step.grey, motion.boxes[seen], expected
            )
            motion = motion.updated_by_flow(surprise, sigma, elapsed_s)
        self._motion = motion.predicted(elapsed_s, turn_px, ~seen)

    def _follow_turn(self, boxes: Floats) -> None:
        elapsed_s = self._now.stamp_s - self._detected_s
        slide = slide_px(self._ring, self._motion.boxes[self._current()], boxes)
        if slide is None or elapsed_s <= 0:
            self._turn_px_s *= math.exp(-elapsed_s / _TURN_MEMORY_S)
        else:
            self._motion = replace(self._motion, centre=self._motion.centre + np.array([slide, 0]))
            self._turn_px_s += _TURN_GAIN * slide / elapsed_s

    def _match(self, found: Detections, threshold: float) -> list[Match]:
        last_s, stamp_s = self._detected_s, self._now.stamp_s
        is_resumed, self._detected_s = last_s < self._resumed_s <= stamp_s, stamp_s
        is_sought = found.covers(self._ring, self._motion.boxes)
        assignment = self.association.assign(self.tracks, self._motion, found, threshold)
        taken = np.concatenate([assignment.detections, assignment.fresh])
        hidden = occlusion(self._ring, found.boxes[taken])

        matched = [self.tracks[row] for row in assignment.tracks]
        elapsed_s = [stamp_s - track.seen_s for track in matched]
        missed_s = elapsed_s if is_resumed else [track.missed_s for track in matched]
        self._motion = self._motion.updated(
            self._ring,
            assignment.tracks,
            found.boxes[assignment.detections],
            np.array(elapsed_s),
            1 + _HIDDEN_DOUBT * hidden[: len(matched)],
        )
        born = [Track(next(self._ids), found.boxes[row], stamp_s) for row in assignment.fresh]
        times_s = (each + [0.0] * len(born) for each in (elapsed_s, missed_s))
        matches = list(map(Match, matched + born, taken.tolist(), hidden.tolist(), *times_s))
        for track in itertools.compress(self.tracks, is_sought):
            track.sought_s = stamp_s
        for match in matches:
            self._remember(match, found)

        keep = np.array([self._lives(track) for track in self.tracks], bool)
        self.tracks = [*itertools.compress(self.tracks, keep), *born]
        self._motion = self._motion.joined(KalmanState.start(found.boxes[assignment.fresh]), keep)
        rows = {track: row for row, track in enumerate(self.tracks)}
        seen = np.array([rows[match.track] for match in matches], np.intp)
        self._motion = self.association.settled(self._motion, seen, found.boxes[taken])
        return matches

    def _remember(self, match: Match, found: Detections) -> None:
        track, share = match.track, self.association.memory
        track.seen_s = track.sought_s = self._detected_s
        track.hits += 1
        if match.hidden > _CLEAR_SHARE and share < 1:
            share /= 10
        if found.colours is not None:
            track.colour = colour.mixed(track.colour, found.colours[match.row], share)
        if found.features is not None and found.features[match.row].any():
            track.feature = blend(track.feature, found.features[match.row], share)

    def _lives(self, track: Track) -> bool:
        lifetime_s, newborn_age_s = self.settings.max_age_s, self.association.newborn_age_s
        if track.hits < _HITS_TO_COAST and newborn_age_s:
            lifetime_s = newborn_age_s
        return track.missed_s <= lifetime_s

    def _place(self) -> None:
        for track, box in zip(self.tracks, self._ring.normalise(self._motion.boxes), strict=True):
            track.box = box


def _association(name: str, ring: Ring) -> Association:
    if name == "ocsort":
        from ormot_ros.tracking.ocsort import OcSortAssociation

        return OcSortAssociation()
    return RingAssociation(ring) if name == "ring" else AppearanceAssociation()
