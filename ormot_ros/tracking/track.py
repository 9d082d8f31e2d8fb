"""What the detector saw, and what is remembered of each person."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ormot_ros.frame import Floats, unit
from ormot_ros.geometry.ring import Ring, as_boxes


@dataclass(frozen=True)
class Detections:
    """The people in one frame, one row each.

    `features` are the encoder's unit vectors and `embeddings` the embedder's, or zero if not taken.
    If only a part of the image was looked at, `region` has its boxes, and `fragments` those of
    broad people whom its edges cut.
    """

    boxes: Floats
    scores: Floats
    colours: Floats | None = None
    features: Floats | None = None
    embeddings: Floats | None = None
    region: Floats | None = None
    fragments: Floats = field(default_factory=lambda: as_boxes([]))

    def __len__(self) -> int:
        return len(self.boxes)

    def vectors(self, row: int) -> tuple[Floats | None, Floats | None, Floats | None]:
        """Give someone's signature, feature and embedding, or None for any that was not taken."""
        colour, feature, embedding = (
            None if each is None or not each[row].any() else each[row].copy()
            for each in (self.colours, self.features, self.embeddings)
        )
        return colour, feature, embedding

    def only(self, rows: NDArray[np.bool_]) -> "Detections":
        """Keep some rows."""
        colours, features, embeddings = (
            None if each is None else each[rows]
            for each in (self.colours, self.features, self.embeddings)
        )
        boxes, scores = self.boxes[rows], self.scores[rows]
        return replace(
            self,
            boxes=boxes,
            scores=scores,
            colours=colours,
            features=features,
            embeddings=embeddings,
        )

    def scaled(self, factor: float) -> "Detections":
        """Give the same for an image that is some times as large."""
        region = None if self.region is None else self.region * factor
        boxes, fragments = self.boxes * factor, self.fragments * factor
        return replace(self, boxes=boxes, region=region, fragments=fragments)

    def covers(self, ring: Ring, boxes: Floats) -> NDArray[np.bool_]:
        """Tell of each box whether someone in it would have been seen whole."""
        if self.region is None:
            return np.ones(len(boxes), bool)
        return np.asarray(ring.inside(ring.normalise(boxes), self.region).any(axis=1))


@dataclass(eq=False)
class Track:
    """One person. `colour` and `feature` are running means of how they looked.

    The detector last found them at `seen_s`, and last looked at their place at `sought_s`.
    """

    id: int
    box: Floats
    seen_s: float
    hits: int = 0
    sought_s: float = -np.inf
    colour: Floats | None = None
    feature: Floats | None = None

    @property
    def missed_s(self) -> float:
        """For how long the detector has looked for them in vain."""
        return self.sought_s - self.seen_s


def blend(old: Floats | None, new: Floats, share: float) -> Floats:
    """Move a unit vector part of the way to another."""
    return unit(new if old is None else (1 - share) * old + share * new)


def occlusion(ring: Ring, boxes: Floats, by: NDArray[np.bool_] | bool = True) -> Floats:
    """Give the share of each box that the others cover, or some of them."""
    cover = ring.covered(boxes, boxes) * by
    np.fill_diagonal(cover, 0)
    # Whoever's feet are lower stands in front, and loses less to the overlap.
    in_front = boxes[:, None, 3] > boxes[None, :, 3]
    return np.asarray((cover * np.where(in_front, 0.5, 1)).sum(axis=1).clip(0, 1))
