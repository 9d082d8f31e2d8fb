"""What the detector saw, and what is remembered of each person."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ormot_ros.frame import Floats
from ormot_ros.geometry.ring import Ring


@dataclass(frozen=True)
class Detections:
    """The people in one frame, one row each.

    `features` are unit vectors from the `encoder` of that name, and zero where none was taken.
    """

    boxes: Floats
    scores: Floats
    colours: Floats | None = None
    features: Floats | None = None
    encoder: str = ""

    def __len__(self) -> int:
        return len(self.boxes)

    def only(self, rows: NDArray[np.bool_]) -> "Detections":
        """Keep some rows."""
        colours, features = (None if v is None else v[rows] for v in (self.colours, self.features))
        return Detections(self.boxes[rows], self.scores[rows], colours, features, self.encoder)


@dataclass(eq=False)
class Track:
    """One person. `colour` and `feature` are running means of how they looked."""

    id: int
    box: Floats
    seen_s: float
    hits: int = 0
    colour: Floats | None = None
    feature: Floats | None = None


def blend(old: Floats | None, new: Floats, share: float) -> Floats:
    """Move a unit vector part of the way to another."""
    mixed = new if old is None else (1 - share) * old + share * new
    return np.asarray(mixed / np.linalg.norm(mixed))


def occlusion(ring: Ring, boxes: Floats) -> Floats:
    """Give the share of each box that other people's boxes cover."""
    cover = ring.covered(boxes, boxes)
    np.fill_diagonal(cover, 0)
    # Whoever's feet are lower stands in front, and loses less to the overlap.
    in_front = boxes[:, None, 3] > boxes[None, :, 3]
    return np.asarray((cover * np.where(in_front, 0.5, 1)).sum(axis=1).clip(0, 1))
