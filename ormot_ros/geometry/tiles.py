"""Overlapping tiles that cover the ring, and one box per person from what was found on them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ormot_ros.frame import Floats, Image
from ormot_ros.geometry.intervals import joined
from ormot_ros.geometry.ring import Ring, areas, as_boxes, centres, sizes

_EDGE_SHARE = 0.012
_SAME_PERSON_IOU = 0.6
_FRAGMENT_COVER = 0.6


@dataclass(frozen=True)
class Tile:
    """A run of columns at full height. It may end past the seam."""

    start: int
    stop: int

    def cut(self, ring: Ring, image: Image) -> Image:
        """Give the tile's pixels."""
        return ring.columns(image, self.start, self.stop)


def plan(ring: Ring, *, aspect: float, overlap: float) -> list[Tile]:
    """Cover the ring with equal tiles, about `aspect` heights wide, sharing `overlap` heights."""
    shared = min(round(overlap * ring.height), ring.width // 2)
    span = ring.width if ring.wraps else ring.width - shared
    count = max(1, round(span / max(aspect * ring.height - shared, 1)))
    width = math.ceil(span / count) + shared
    first = -(shared // 2) if ring.wraps else 0
    starts = [first + index * span // count for index in range(count)]
    return [Tile(start, start + width) for start in starts]


def holding(
    ring: Ring, tiles: Sequence[Tile], boxes: Floats, taken: Sequence[Tile] = ()
) -> list[Tile]:
    """Choose few tiles, beside those already `taken`, that show all the boxes whole."""
    outlines = as_boxes([(tile.start, 0, tile.stop, ring.height) for tile in tiles])
    is_whole = ring.inside(boxes, outlines)
    chosen = np.asarray(ring.covered(boxes[~is_whole.any(axis=1)], outlines).any(axis=0))
    chosen |= np.array([tile in taken for tile in tiles])
    for options in sorted(is_whole, key=np.count_nonzero):
        chosen[options.argmax()] |= options.any() and not (options & chosen).any()
    return list(compress(tiles, chosen))


def region(ring: Ring, tiles: Sequence[Tile]) -> Floats:
    """Give what some tiles show, as boxes that stop short of the edges that cut people off."""
    spans = joined((tile.start, tile.stop) for tile in tiles)
    if ring.wraps and spans[1:] and spans[0][0] + ring.width < spans[-1][1]:
        spans[0] = spans.pop()[0] - ring.width, spans[0][1]
    edge = _EDGE_SHARE * max((tile.stop - tile.start for tile in tiles), default=0)
    return as_boxes([(start + edge, 0, stop - edge, ring.height) for start, stop in spans])


def stitch(
    ring: Ring, tiles: Sequence[Tile], found: Sequence[tuple[Floats, Floats]]
) -> tuple[Floats, Floats]:
    """Turn each tile's boxes and scores, in its own pixels, into one set for the ring.

    A box that a tile's edge cut short yields to a whole view of the same person. Someone too wide
    for the overlap is cut in both tiles, and those two halves are joined.
    """
    local = [as_boxes(boxes) for boxes, _ in found]
    pairs = list(zip(tiles, local, strict=True))
    boxes = np.concatenate([b + np.array([t.start, 0, t.start, 0]) for t, b in pairs])
    left, right = np.concatenate([_cut_sides(ring, t, b) for t, b in pairs]).T
    scores = np.concatenate([scores for _, scores in found]).astype(np.float64)

    cut = left | right
    cover = ring.covered(boxes, boxes)
    is_fragment = (cover > _FRAGMENT_COVER) & cut[:, None] & ~cut[None]
    is_fragment &= (areas(boxes)[None] > 0.8 * areas(boxes)[:, None]) & _level(boxes)
    alive = ~(is_fragment & (scores[None] > scores[:, None] - 0.3)).any(axis=1)

    joinable = (cover > 0) & right[:, None] & left[None] & _level(boxes)
    for first, second in np.argwhere(joinable):
        if first != second and alive[first] and alive[second]:
            boxes[first] = _union(ring, boxes[first], boxes[second])
            scores[first] = max(scores[first], scores[second])
            alive[second] = False

    boxes, scores = ring.normalise(boxes[alive]), scores[alive]
    kept = suppress(ring, boxes, scores)
    return boxes[kept], scores[kept]


def suppress(ring: Ring, boxes: Floats, scores: Floats) -> list[int]:
    """Give the indices, best first, of the boxes that do not repeat a better one."""
    repeats = ring.iou(boxes, boxes) > _SAME_PERSON_IOU
    kept: list[int] = []
    for index in np.argsort(-scores, kind="stable"):
        if not repeats[index, kept].any():
            kept.append(int(index))
    return kept


def _cut_sides(ring: Ring, tile: Tile, boxes: Floats) -> np.ndarray:
    width = tile.stop - tile.start
    left = (boxes[:, 0] < _EDGE_SHARE * width) & (ring.wraps or tile.start > 0)
    right = (boxes[:, 2] > (1 - _EDGE_SHARE) * width) & (ring.wraps or tile.stop < ring.width)
    return np.stack([left, right], axis=1)


def _level(boxes: Floats) -> np.ndarray:
    """Tell which pairs of boxes span much the same rows."""
    top, bottom = boxes[:, 1], boxes[:, 3]
    shared = np.minimum.outer(bottom, bottom) - np.maximum.outer(top, top)
    heights = sizes(boxes)[:, 1]
    return np.asarray(shared > 0.4 * np.maximum.outer(heights, heights))


def _union(ring: Ring, first: Floats, second: Floats) -> Floats:
    apart = centres(second)[0] - centres(first)[0]
    beside = second + (ring.shortest(apart) - apart) * np.array([1, 0, 1, 0])
    return np.concatenate([np.minimum(first, beside)[:2], np.maximum(first, beside)[2:]])
