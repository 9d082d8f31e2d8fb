"""What all recordings have in common."""

import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Frame
from ormot_ros.io.odometry import PoseHistory
from ormot_ros.io.records import OdometryRecord, Picture

DEFAULT_RATE_HZ = 15.0
TRIED_FIRST = 30
"""So many pictures in a row at the start must be spoilt for a recording to count as unusable."""

_WARNINGS = 3
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Spoilt:
    """A picture that could not be read. It keeps its place in the numbering."""

    index: int
    cause: str


class Source(ABC):
    """A recording, which streams from its start each time that it is read."""

    def __init__(self, path: Path, count: int | None, rate_hz: float) -> None:
        self.path = path
        self.count = count
        """How many pictures it holds, where that is known without reading them."""
        self.rate_hz = rate_hz
        """How many pictures it holds for each second."""
        self.skipped = 0
        """How many spoilt pictures the latest reading has passed over."""

    def records(self) -> Iterator[Picture | OdometryRecord]:
        """Give pictures and odometry in the order of their recording."""
        self.skipped = 0
        for record in self._read():
            if isinstance(record, Spoilt):
                self._skip(record)
            else:
                yield record

    def frames(self, *, period_s: float = 0.0) -> Iterator[Frame]:
        """Give decoded frames, each with the pose that the odometry before it implies.

        Pictures less than `period_s` after the last one given are passed over, undecoded.
        """
        poses, last_s = PoseHistory(), -math.inf
        for record in self.records():
            if isinstance(record, OdometryRecord):
                poses.add(record)
            elif 0 <= record.stamp_s - last_s < period_s:
                continue
            elif isinstance(frame := _frame(record, poses), Spoilt):
                self._skip(frame)
            else:
                last_s = frame.stamp_s
                yield frame

    def indices(self) -> Sequence[int]:
        """Give every picture's number, spoilt ones too. This reads a video that has no count."""
        return range(sum(1 for _ in self._read()) if self.count is None else self.count)

    def check(self) -> None:
        """Refuse a recording whose first pictures are all unusable."""
        cause = "it holds no frames"
        pictures = (record for record in self._read() if not isinstance(record, OdometryRecord))
        for picture in islice(pictures, TRIED_FIRST):
            frame = picture if isinstance(picture, Spoilt) else _frame(picture, PoseHistory())
            if isinstance(frame, Frame):
                return
            cause = frame.cause
        raise OrmotError(f"cannot use {self.path}: {cause}")

    @abstractmethod
    def _read(self) -> Iterator[Picture | OdometryRecord | Spoilt]: ...

    def _skip(self, spoilt: Spoilt) -> None:
        self.skipped += 1
        if self.skipped <= _WARNINGS:
            _log.warning("Skipping frame %d of %s: %s", spoilt.index, self.path, spoilt.cause)


def _frame(picture: Picture, poses: PoseHistory) -> Frame | Spoilt:
    try:
        return Frame(picture.index, picture.stamp_s, picture.image(), poses.at(picture.stamp_s))
    except OrmotError as error:
        return Spoilt(picture.index, str(error))
