"""A request to lock on one person."""

import math
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from numbers import Real

from ormot_ros.errors import OrmotError
from ormot_ros.result import Box


@dataclass(frozen=True)
class Follow:
    """Locks on whom `description` means, or else on whoever is in `box` or nearest to `point_m`.

    Those two are taken on the frame whose index is `frame`, by default the next, and `description`
    is then only a label. The point is x forward and y left of the camera.
    """

    description: str = ""
    box: Box | None = None
    point_m: tuple[float, float] | None = None
    frame: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.description, str):
            raise OrmotError(f"description must be a sentence, not {self.description!r:.60}")
        box = self.box
        if box is not None and not (_are_numbers(box, 4) and box[0] < box[2] and box[1] < box[3]):
            raise OrmotError(f"a box is x1, y1, x2, y2 with x1 < x2 and y1 < y2, not {box!r:.60}")
        if self.point_m is not None and not _are_numbers(self.point_m, 2):
            raise OrmotError(f"a point is x and y in metres, not {self.point_m!r:.60}")

    @property
    def is_pointed(self) -> bool:
        """Whether a place picks the person, rather than the sentence."""
        return self.box is not None or self.point_m is not None


def _are_numbers(values: Sequence[float], count: int) -> bool:
    is_sized = isinstance(values, Sized) and len(values) == count
    return is_sized and all(isinstance(each, Real) and math.isfinite(each) for each in values)
