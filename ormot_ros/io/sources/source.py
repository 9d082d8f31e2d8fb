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
from ormot_ros.io.limits import check_shape
from ormot_ros.io.records import Picture, Reading
from ormot_ros.io.sensors import Sensors
from ormot_ros.settings.camera import CameraSettings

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

    def records(self) -> Iterator[Picture | Reading]:
        """Give pictures and other readings in the order of their recording."""
        self.skipped = 0
        for record in self._read():
            if isinstance(record, Spoilt):
                self._skip(record)
            else:
                yield record

    def frames(
        self, camera: CameraSettings | None = None, *, period_s: float = 0.0
    ) -> Iterator[Frame]:
        """Give decoded frames, each with what the readings before it say. `camera` names frames.

        Pictures less than `period_s` after the last one given are passed over, undecoded.
        """
        sensors, last_s = Sensors(camera or CameraSettings()), -math.inf
        for record in self.records():
            if not isinstance(record, Picture):
                sensors.add(record)
            elif 0 <= record.stamp_s - last_s < period_s:
                continue
            elif isinstance(frame := _frame(record), Spoilt):
                self._skip(frame)
            else:
                last_s = frame.stamp_s
                yield sensors.complete(frame, record.frame_id, frame.stamp_s)[0]

    def indices(self) -> Sequence[int]:
        """Give every picture's number, spoilt ones too. This reads a video that has no count."""
        return range(sum(1 for _ in self._read()) if self.count is None else self.count)

    def check(self) -> None:
        """Refuse a recording whose first pictures are all unusable."""
        cause = "it holds no frames"
        pictures = (record for record in self._read() if isinstance(record, Picture | Spoilt))
        for picture in islice(pictures, TRIED_FIRST):
            frame = picture if isinstance(picture, Spoilt) else _frame(picture)
            if isinstance(frame, Frame):
                return
            cause = frame.cause
        raise OrmotError(f"cannot use {self.path}: {cause}")

    @abstractmethod
    def _read(self) -> Iterator[Picture | Reading | Spoilt]: ...

    def _skip(self, spoilt: Spoilt) -> None:
        self.skipped += 1
        if self.skipped <= _WARNINGS:
            _log.warning("Skipping frame %d of %s: %s", spoilt.index, self.path, spoilt.cause)


def _frame(picture: Picture) -> Frame | Spoilt:
    try:
        image = picture.image()
        check_shape(image.shape[1], image.shape[0])
        return Frame(picture.index, picture.stamp_s, image)
    except OrmotError as error:
        return Spoilt(picture.index, str(error))
