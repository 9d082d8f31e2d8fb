"""One detector pass: the tiles and the windows that its focus needs, as one set of detections."""

import math
from dataclasses import replace

import numpy as np

from ormot_ros.engine.jobs import DetectionJob, Focus
from ormot_ros.frame import Floats
from ormot_ros.geometry import tiles, windows
from ormot_ros.geometry.ring import Ring, around, as_boxes, centres, sizes
from ormot_ros.models.detector import Detector
from ormot_ros.tracking.track import Detections

_TILES_TO_CHOOSE = 3
_BROAD_SHARE = 0.8  # Of the tiles' overlap, in which anyone slimmer shows whole.
_LEEWAY = 1.3
_WORTH_ENLARGING, _MOST_ENLARGED = 1.2, 2
_EXPECTED_IOU = 0.2
_NEIGHBOURS_SHARE = 0.18


def detect(detector: Detector, job: DetectionJob, ring: Ring) -> Detections:
    """Look at what the job's focus needs of a wide image, or at all of a narrow one."""
    settings, plan = job.settings.detector, detector.plan(ring)
    least = min(settings.weak_threshold, settings.threshold)
    chosen, outlines = _choose(detector, job.focus, ring) if job.focus else (plan, as_boxes([]))
    found = Detections(as_boxes([]), np.zeros(0))
    if chosen:
        found = Detections(*detector.detect(job.image, ring, chosen, least))
    if chosen != plan:
        found = replace(found, region=tiles.region(ring, chosen))
        is_whole = found.covers(ring, found.boxes)
        is_broad = sizes(found.boxes)[:, 0] > _BROAD_SHARE * (plan[0].stop - plan[1].start)
        fragments = found.boxes[~is_whole & is_broad & (found.scores >= settings.threshold)]
        found = replace(found.only(is_whole), fragments=fragments)
    if not (job.focus and len(outlines)):
        return found
    expected = np.concatenate([job.known, job.focus.boxes, job.focus.sought])
    return _joined(
        found, ring, outlines, detector.inspect(job.image, ring, outlines, least), expected
    )


def _choose(detector: Detector, focus: Focus, ring: Ring) -> tuple[list[tiles.Tile], Floats]:
    """Show the people in focus in more tiles or in windows, whichever has fewer pixels."""
    plan, (rows, columns) = detector.plan(ring), detector.window_size(ring)
    aspect = columns / rows
    enlarged = windows.plan(ring, focus.sought, aspect)
    zoom = rows / sizes(enlarged)[:, 1] / (detector.tile_size(ring)[0] / ring.height)
    enlarged = enlarged[zoom > _WORTH_ENLARGING][:_MOST_ENLARGED]
    if len(plan) < _TILES_TO_CHOOSE or focus.share >= 1:
        return plan, enlarged
    swept = [
        t for at, t in enumerate(plan) if ((at + 0.5) / len(plan) - focus.start) % 1 < focus.share
    ]
    people = np.concatenate([focus.boxes, focus.sought])
    spaces = ring.normalise(around(centres(people), sizes(people) * _LEEWAY))
    by_tiles = tiles.holding(ring, plan, spaces, swept)
    if focus.in_tiles:
        return by_tiles, enlarged

    in_sweep = tiles.region(ring, swept)
    outlines, unshown = enlarged, []
    for space, window in zip(spaces[:, None], windows.plan(ring, people, aspect), strict=True):
        shown = np.concatenate([in_sweep, windows.region(ring, outlines)])
        if ring.inside(space, shown).any():
            continue
        if ring.inside(space, windows.region(ring, window[None])).any():
            outlines = np.vstack([outlines, window])
        else:
            unshown.append(space)
    mixed = tiles.holding(ring, plan, as_boxes(unshown), swept)
    window_cost = rows * columns / math.prod(detector.tile_size(ring))
    cost = len(mixed) + (len(outlines) - len(enlarged)) * window_cost
    return (mixed, outlines) if cost < len(by_tiles) else (by_tiles, enlarged)


def _joined(
    found: Detections,
    ring: Ring,
    outlines: Floats,
    seen: list[tuple[Floats, Floats]],
    expected: Floats,
) -> Detections:
    """Add whom the windows show, but for distant newcomers: the sweep would lose them again."""
    regions, boxes, scores = windows.region(ring, outlines), found.boxes, found.scores
    for region, (more, their_scores) in zip(regions, seen, strict=True):
        is_wanted = (ring.iou(more, expected) > _EXPECTED_IOU).any(axis=1)
        is_wanted |= sizes(more)[:, 1] > _NEIGHBOURS_SHARE * sizes(region)[1]
        is_wanted &= ring.inside(more, region[None])[:, 0]
        boxes = np.concatenate([boxes, more[is_wanted]])
        scores = np.concatenate([scores, their_scores[is_wanted]])
    kept = tiles.suppress(ring, boxes, scores)
    region = None if found.region is None else np.concatenate([found.region, regions])
    return replace(found, boxes=boxes[kept], scores=scores[kept], region=region)
