"""Boxes on an image whose right edge meets its left."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import linear_sum_assignment

from ormot_ros.frame import Floats, Image, Rows
from ormot_ros.result import Box

_WHOLE_SHARE = 0.999


def as_boxes(boxes: ArrayLike) -> Floats:
    """Copy any number of x1, y1, x2, y2 into an array with one row each."""
    return np.array(boxes, dtype=np.float64).reshape(-1, 4)


def centres(boxes: Floats) -> Floats:
    """Give the x and y of each box's middle."""
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def sizes(boxes: Floats) -> Floats:
    """Give each box's width and height."""
    return boxes[..., 2:] - boxes[..., :2]


def areas(boxes: Floats) -> Floats:
    """Give each box's area."""
    return np.asarray(sizes(boxes).prod(axis=-1))


def around(middles: Floats, extents: Floats) -> Floats:
    """Make boxes from their centres and sizes."""
    return np.concatenate([middles - extents / 2, middles + extents / 2], axis=-1)


@dataclass(frozen=True)
class Ring:
    """An image's size, and whether its sides join. If they do not, it is an ordinary picture."""

    width: int
    height: int
    wraps: bool = True

    @classmethod
    def of(cls, image: Image, *, wraps: bool = True) -> "Ring":
        """Measure an image."""
        return cls(image.shape[1], image.shape[0], wraps)

    def shortest(self, dx: ArrayLike) -> Floats:
        """Reduce horizontal offsets to the shorter way round."""
        offsets = np.asarray(dx, dtype=np.float64)
        return offsets - self.width * np.round(offsets / self.width) if self.wraps else offsets

    def normalise(self, boxes: ArrayLike) -> Floats:
        """Clip boxes to the image, and turn them round the ring until 0 <= x1 < width."""
        result = as_boxes(boxes)
        result[:, 1::2] = result[:, 1::2].clip(0, self.height)
        if self.wraps:
            widths = np.minimum(result[:, 2] - result[:, 0], self.width)
            # Twice, because a tiny negative number's remainder rounds up to the width itself.
            result[:, 0] = result[:, 0] % self.width % self.width
            result[:, 2] = result[:, 0] + widths
        else:
            result[:, 0::2] = result[:, 0::2].clip(0, self.width)
        return result

    def turned_over(self, box: Box) -> Box:
        """Give a box's place when the image is turned upside down."""
        x1, y1, x2, y2 = box
        turned = self.width - x2, self.height - y2, self.width - x1, self.height - y1
        return cast(Box, tuple(self.normalise(turned)[0].tolist()))

    def intersections(self, first: Floats, second: Floats) -> Floats:
        """Give the area that each box of `first` (rows) shares with each of `second`."""
        a, b = first[:, None], second[None]
        reach = (sizes(a)[..., 0] + sizes(b)[..., 0]) / 2
        apart = np.abs(self.shortest(centres(a)[..., 0] - centres(b)[..., 0]))
        across = (reach - apart).clip(0)
        if self.wraps:
            across += (reach - (self.width - apart)).clip(0)
        across = np.minimum(across, np.minimum(sizes(a)[..., 0], sizes(b)[..., 0]))
        down = np.minimum(a[..., 3], b[..., 3]) - np.maximum(a[..., 1], b[..., 1])
        return np.asarray(across * down.clip(0))

    def iou(self, first: Floats, second: Floats) -> Floats:
        """Give the intersection over union of each box of `first` with each of `second`."""
        shared = self.intersections(first, second)
        union = areas(first)[:, None] + areas(second)[None] - shared
        return np.asarray(shared / np.maximum(union, 1e-9))

    def match(self, first: Floats, second: Floats, least_iou: float) -> tuple[Rows, Rows]:
        """Pair boxes that overlap enough, each once, and give the pairs' rows in both sets."""
        overlap = self.iou(first, second)
        rows, columns = linear_sum_assignment(overlap * (overlap >= least_iou), maximize=True)
        paired = overlap[rows, columns] >= least_iou
        return rows[paired], columns[paired]

    def covered(self, first: Floats, second: Floats) -> Floats:
        """Give the share of each box of `first` that lies inside each of `second`."""
        return np.asarray(self.intersections(first, second) / areas(first).clip(1e-9)[:, None])

    def inside(self, first: Floats, second: Floats) -> NDArray[np.bool_]:
        """Tell whether each box of `first` lies wholly inside each of `second`."""
        return self.covered(first, second) > _WHOLE_SHARE

    def pieces(self, box: ArrayLike) -> Floats:
        """Cut a box at the seam into the one or two rectangles that show in the image."""
        x1, y1, x2, y2 = self.normalise(box)[0]
        if x2 <= self.width:
            return as_boxes([x1, y1, x2, y2])
        return as_boxes([[x1, y1, self.width, y2], [0, y1, x2 - self.width, y2]])

    def runs(self, start: int, stop: int) -> list[slice]:
        """Give the image's columns for a span that may begin before the seam or end after it."""
        if not self.wraps:
            start = min(max(start, 0), self.width - 1)
            return [slice(start, max(stop, start + 1))]
        runs = []
        while start < stop:
            first = start % self.width
            runs.append(slice(first, min(first + stop - start, self.width)))
            start += runs[-1].stop - first
        return runs

    def columns(self, image: Image, start: int, stop: int) -> Image:
        """Copy out a span of columns."""
        return np.concatenate([image[:, run] for run in self.runs(start, stop)], axis=1)

    def crop(self, image: Image, box: ArrayLike, *, margin: float = 1.0) -> Image:
        """Copy out a box, scaled by `margin` about its centre and whole across the seam."""
        boxes = as_boxes(box)
        x1, y1, x2, y2 = (round(v) for v in around(centres(boxes), sizes(boxes) * margin)[0])
        top = min(max(y1, 0), self.height - 1)
        return self.columns(image[top : max(y2, top + 1)], x1, max(x2, x1 + 1))
