"""HOTA and its parts, from TrackEval, with an IoU that can wrap at the seam."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray
from trackeval.metrics import HOTA

from ormot_ros.evaluation.annotations import Annotation, Tracks
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.result import Box

METRICS = ("HOTA", "DetA", "AssA", "DetRe", "DetPr", "AssRe", "AssPr", "LocA")
SAME_PERSON_IOU = 0.5


@dataclass(frozen=True)
class Score:
    """How one sentence on one scene was tracked: one TrackEval sequence."""

    fields: dict[str, Any]
    true_boxes: int
    frames: int
    frames_with_track: int


def score(truth: Tracks, found: Tracks, ring: Ring, frames: Collection[int]) -> Score:
    """Compare tracks on the given frames. A ring that does not wrap gives the official flat IoU."""
    true = [truth.get(frame, {}) for frame in sorted(frames)]
    tracked = [found.get(frame, {}) for frame in sorted(frames)]
    true_ids, true_count = _renumber(true)
    tracked_ids, tracked_count = _renumber(tracked)
    true_boxes = sum(map(len, true))
    fields = HOTA().eval_sequence(
        {
            "gt_ids": true_ids,
            "tracker_ids": tracked_ids,
            "num_gt_ids": true_count,
            "num_tracker_ids": tracked_count,
            "num_gt_dets": true_boxes,
            "num_tracker_dets": sum(map(len, tracked)),
            "similarity_scores": [
                ring.iou(as_boxes(list(a.values())), as_boxes(list(b.values())))
                for a, b in zip(true, tracked, strict=True)
            ],
        }
    )
    return Score(fields, true_boxes, len(frames), sum(map(bool, tracked)))


def score_annotation(
    annotation: Annotation, found: Tracks, ring: Ring, scene_frames: Iterable[int]
) -> Score:
    """Score a sentence on its labelled frames, or else on all the frames of its scene."""
    frames = annotation.scored_frames
    if frames is None:
        frames = frozenset({*scene_frames, *annotation.tracks})
    return score(annotation.tracks, without_ignored(annotation, found, ring), ring, frames)


def without_ignored(annotation: Annotation, found: Tracks, ring: Ring) -> Tracks:
    """Drop the tracks that fall on an ignored box, as MOTChallenge does with distractors."""
    kept = dict(found)
    for frame in annotation.ignored.keys() & found.keys():
        true, ignored = annotation.tracks.get(frame, {}), annotation.ignored[frame]
        labels = as_boxes([*true.values(), *ignored.values()])
        rows, columns = ring.match(as_boxes(list(found[frame].values())), labels, SAME_PERSON_IOU)
        dropped = set(rows[columns >= len(true)].tolist())
        entries = enumerate(found[frame].items())
        kept[frame] = dict(entry for row, entry in entries if row not in dropped)
    return kept


def pool(scores: Iterable[Score]) -> dict[str, float]:
    """Give each metric from 0 to 100, with sequences combined as TrackEval combines them."""
    combined = HOTA().combine_sequences({key: s.fields for key, s in enumerate(scores)})
    return {name: 100 * float(np.mean(combined[name])) for name in METRICS}


def mean_hota(scores: Iterable[Score]) -> float | None:
    """Give the mean HOTA of the sentences that match someone, if there are any."""
    values = [pool([one])["HOTA"] for one in scores if one.true_boxes]
    return fmean(values) if values else None


def false_alarm_percent(scores: Iterable[Score]) -> float | None:
    """Give the share of frames with a track, over the sentences that match nobody, if any."""
    empty = [one for one in scores if not one.true_boxes]
    frames = sum(one.frames for one in empty)
    return 100 * sum(one.frames_with_track for one in empty) / frames if frames else None


def _renumber(frames: Sequence[dict[int, Box]]) -> tuple[list[NDArray[np.intp]], int]:
    numbers: dict[int, int] = {}
    ids = [
        np.array([numbers.setdefault(identity, len(numbers)) for identity in frame], dtype=np.intp)
        for frame in frames
    ]
    return ids, len(numbers)
