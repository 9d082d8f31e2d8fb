"""Which detection belongs to which track: Hungarian matching on motion and appearance."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from ormot_ros.frame import Floats, Rows
from ormot_ros.geometry.ring import Ring, centres, sizes
from ormot_ros.tracking import colour
from ormot_ros.tracking.kalman import KalmanState
from ormot_ros.tracking.track import Detections, Track

# The log-odds that a detection and a track are the same person start here.
_PRIOR = 8.0
_WEAK_PENALTY = 3.0
# Place: people move sideways far more than up or down, and a vague prediction proves little.
_VERTICAL_WEIGHT = 1.5
_SPREAD_WEIGHT, _USUAL_SPREAD = 2.0, 0.1
_OVERLAP_WEIGHT = 3.0
_SHAPE_SIGMAS = np.array([0.25, 0.1])
# Looks: each has a weight, and the likeness at which it says nothing either way.
_COLOUR_WEIGHT, _COLOUR_EVEN = 25.0, 0.8
_FEATURE_WEIGHT, _FEATURE_EVEN = 15.0, 0.85
# Standing: a track that is old and was seen just now has the first claim.
_STANDING_WEIGHT, _BRIEF_ABSENCE_S, _SENIOR_HITS = 0.5, 0.1, 30

_DEGREES_OF_FREEDOM = 4
_REPEAT_COVER, _REPEAT_IOU = 0.7, 0.25
_SURE_SCORE = 0.99


@dataclass(frozen=True)
class Assignment:
    """Matched rows of tracks and of detections, and the detections that start new tracks."""

    tracks: Rows
    detections: Rows
    fresh: Rows


class Association(ABC):
    """A way to match detections to tracks."""

    memory = 0.2
    """The share of a new look in a track's running appearance."""
    newborn_age_s: float | None = None
    """How long a track with few detections lives unseen, if not as long as any other."""
    has_final_ids = True
    """Whether its ids stand as they are, as a method's must that others are compared with."""
    follows_turns = False
    """Whether it wants the camera's turn worked out from the boxes, where nothing else tells it."""

    @abstractmethod
    def assign(
        self, tracks: Sequence[Track], motion: KalmanState, found: Detections, threshold: float
    ) -> Assignment:
        """Match, and start tracks from what is left, if it scores `threshold` or more."""

    def settled(self, motion: KalmanState, rows: Rows, boxes: Floats) -> KalmanState:
        """Give the tracks' final state, once those in `rows` have been updated with `boxes`."""
        return motion


class RingAssociation(Association):
    """Weighs where a track should be by now, its size, its colours and its feature."""

    newborn_age_s = 0.5
    has_final_ids = False
    follows_turns = True

    def __init__(self, ring: Ring) -> None:
        self._ring = ring

    def assign(
        self, tracks: Sequence[Track], motion: KalmanState, found: Detections, threshold: float
    ) -> Assignment:
        """Match every pair that is likelier the same person than not."""
        odds = _PRIOR + self._by_motion(motion, found.boxes) + _by_standing(tracks)[:, None]
        colours = _likeness(
            [track.colour for track in tracks], found.colours, odds.shape, colour.likeness
        )
        features = _likeness([track.feature for track in tracks], found.features, odds.shape)
        odds += np.nan_to_num(_COLOUR_WEIGHT * (colours - _COLOUR_EVEN))
        odds += np.nan_to_num(_FEATURE_WEIGHT * (features - _FEATURE_EVEN))
        odds -= _WEAK_PENALTY * (found.scores < threshold)
        rows, columns = linear_sum_assignment(odds.clip(0), maximize=True)
        likely = odds[rows, columns] > 0
        rows, columns = rows[likely], columns[likely]

        left = np.setdiff1d(np.flatnonzero(found.scores >= threshold), columns)
        return Assignment(rows, columns, left[~self._repeats(found, left, columns)])

    def _repeats(self, found: Detections, left: Rows, matched: Rows) -> NDArray[np.bool_]:
        """Tell which boxes are a second one of someone, or of two people together."""
        theirs, boxes = found.boxes[matched], found.boxes[left]
        is_pair = (self._ring.covered(theirs, boxes) > _REPEAT_COVER).sum(axis=0) > 1
        overlaps = (self._ring.iou(theirs, boxes) > _REPEAT_IOU).any(axis=0)
        return np.asarray(is_pair | (overlaps & (found.scores[left] < _SURE_SCORE)))

    def _by_motion(self, motion: KalmanState, boxes: Floats) -> Floats:
        offset = centres(boxes)[None] - motion.centre[:, None]
        distance = np.hypot(self._ring.shortest(offset[..., 0]), _VERTICAL_WEIGHT * offset[..., 1])
        sigma, height = motion.sigma_px[:, None], motion.size[:, 1:]
        place = _student(distance / sigma, dimensions=2)
        place -= _SPREAD_WEIGHT * np.log(sigma / height / _USUAL_SPREAD)
        growth = np.log(sizes(boxes)[None] / motion.size[:, None])
        shape = _student(growth / _SHAPE_SIGMAS, dimensions=1).sum(axis=2)
        return np.asarray(place + shape + _OVERLAP_WEIGHT * self._ring.iou(motion.boxes, boxes))


class AppearanceAssociation(Association):
    """The paper's equations 7 and 8: cosine similarity to a track's last feature, and no gate."""

    memory = 1.0

    def assign(
        self, tracks: Sequence[Track], motion: KalmanState, found: Detections, threshold: float
    ) -> Assignment:
        """Match as many pairs as there can be."""
        shape = (len(tracks), len(found))
        similarity = _likeness([track.feature for track in tracks], found.features, shape)
        rows, columns = linear_sum_assignment(1 - np.nan_to_num(similarity))
        fresh = np.setdiff1d(np.flatnonzero(found.scores >= threshold), columns)
        return Assignment(rows, columns, fresh)

    def settled(self, motion: KalmanState, rows: Rows, boxes: Floats) -> KalmanState:
        """Give the detections themselves, since the paper has no motion filter."""
        everyone = motion.boxes
        everyone[rows] = boxes
        return KalmanState.start(everyone)


def _by_standing(tracks: Sequence[Track]) -> Floats:
    absence = np.log1p(np.array([track.missed_s for track in tracks]) / _BRIEF_ABSENCE_S)
    seniority = np.log([min(track.hits / _SENIOR_HITS, 1) for track in tracks])
    return np.asarray(_STANDING_WEIGHT * (seniority - absence))


def _student(sigmas: Floats, *, dimensions: int) -> Floats:
    """Give a log-likelihood by Student's t: people swerve more often than a normal law allows."""
    return -(_DEGREES_OF_FREEDOM + dimensions) / 2 * np.log1p(sigmas**2 / _DEGREES_OF_FREEDOM)


def _likeness(
    known: Sequence[Floats | None],
    seen: Floats | None,
    shape: Sequence[int],
    compare: Callable[[Floats, Floats], Floats] = np.inner,
) -> Floats:
    """Compare each pair, by default by their cosine. It is NaN where either vector is missing."""
    if seen is None or not len(known):
        return np.full(shape, np.nan)
    blank = np.zeros(seen.shape[1])
    stacked = np.array([blank if vector is None else vector for vector in known])
    return np.where(np.outer(stacked.any(axis=1), seen.any(axis=1)), compare(stacked, seen), np.nan)
