"""The panorama and the odometry in a ROS 1 or ROS 2 bag."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from typing import Any

from ormot_ros.errors import OrmotError
from ormot_ros.io.images import decode
from ormot_ros.io.records import Encoded, OdometryRecord, Picture
from ormot_ros.io.sources.source import DEFAULT_RATE_HZ, TRIED_FIRST, Source, Spoilt
from ormot_ros.io.sources.storage import Storage, Topic
from ormot_ros.io.stamps import Stamps, seconds

_COMPRESSED = "sensor_msgs/msg/CompressedImage"
_IMAGES = ("sensor_msgs/msg/Image", _COMPRESSED)
_ODOMETRY = ("nav_msgs/msg/Odometry",)
_log = logging.getLogger(__name__)


class BagSource(Source):
    """Unless told, it reads the widest picture for its height, and the busiest odometry."""

    def __init__(self, path: Path, topic: str | None, odometry_topic: str | None) -> None:
        self.path = path
        self._storage = Storage(path)
        cameras = self._topics("image", _IMAGES, topic)
        if not cameras:
            others = _names([one for one, count in self._storage.counts.items() if count])
            raise OrmotError(f"{path} holds no images; its topics are: {others}")
        self.topic = cameras[0] if len(cameras) == 1 else max(cameras, key=self._breadth)
        odometries = self._topics("odometry", _ODOMETRY, odometry_topic)
        self.odometry_topic = odometries[0] if odometries else None
        super().__init__(path, self._storage.counts[self.topic], self._rate_hz())
        _log.info("Reading %s, with odometry from: %s", self.topic.name, _names(odometries[:1]))

    def _read(self) -> Iterator[Picture | OdometryRecord | Spoilt]:
        stamps, index = Stamps(), 0
        topics = [self.topic, self.odometry_topic] if self.odometry_topic else [self.topic]
        for topic, time_s, message in self._storage.messages(topics):
            if topic == self.topic:
                yield self._picture(index, time_s, message, stamps)
                index += 1
            elif message is not None:
                yield OdometryRecord.of(message, time_s, stamps.offset_s)
        for lost in range(index, self._storage.counts[self.topic]):
            yield Spoilt(lost, "the bag is damaged or cut off")

    def _picture(self, index: int, time_s: float, message: Any, stamps: Stamps) -> Picture | Spoilt:
        if message is None:
            return Spoilt(index, "the message is damaged")
        # A bag with no stamps runs on its time of recording, as its odometry then does.
        stamp_s = stamps.mend(seconds(message.header.stamp) or (0 if index else time_s), time_s)
        try:
            compressed = self.topic.type == _COMPRESSED
            content = (
                Encoded(message.format, bytes(message.data)) if compressed else decode(message)
            )
        except OrmotError as error:
            return Spoilt(index, str(error))
        return Picture(index, time_s, stamp_s, content, message.header.frame_id)

    def _topics(self, kind: str, types: Sequence[str], name: str | None) -> list[Topic]:
        counts = self._storage.counts
        topics = [one for one in sorted(counts) if counts[one] and one.type in types]
        topics.sort(key=lambda one: -counts[one])
        if not name:
            return topics
        for spelling in (name.strip("/"), name.strip("/") + "/compressed"):
            if named := [one for one in topics if one.name == spelling]:
                return named
        raise OrmotError(f"{self.path} has no {kind} topic {name}; it has: {_names(topics)}")

    def _breadth(self, topic: Topic) -> tuple[float, int]:
        for _, _, message in islice(self._storage.messages([topic]), TRIED_FIRST):
            try:
                if message is not None:
                    height, width = decode(message).shape[:2]
                    # Rounded, so that a preview of the panorama ties with it and loses on width.
                    return round(width / height, 1), width
            except OrmotError:
                continue
        return 0.0, 0

    def _rate_hz(self) -> float:
        first = islice(self._storage.messages([self.topic]), TRIED_FIRST)
        stamps = Stamps()
        times_s = [stamps.mend(seconds(one.header.stamp), at_s) for _, at_s, one in first if one]
        gaps_s = [after - before for before, after in pairwise(times_s) if after > before]
        return 1 / median(gaps_s) if gaps_s else DEFAULT_RATE_HZ


def _names(topics: Sequence[Topic]) -> str:
    return ", ".join(sorted(topic.name for topic in topics)) or "none"
