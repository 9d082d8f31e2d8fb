"""When someone has crossed the seam."""

from typing import Literal

from ormot_ros.geometry.ring import Ring
from ormot_ros.result import Box

_CLEAR_BOXES = 0.25


class SeamWatch:
    """Follows one person's boxes, in their order."""

    def __init__(self, ring: Ring) -> None:
        self._ring = ring
        self._column: float | None = None

    def exit_edge(self, box: Box) -> Literal["left", "right"] | None:
        """Name the image's edge by which they went out, if this box completes a crossing."""
        width = self._ring.width
        column = (box[0] + box[2]) / 2 % width
        # Someone who stands on the seam jitters across it, so only clear positions count.
        if not self._ring.wraps or min(column, width - column) <= _CLEAR_BOXES * (box[2] - box[0]):
            return None
        before, self._column = self._column, column
        if before is None or abs(column - before) <= width / 2:
            return None
        return "left" if column > before else "right"
