"""The panorama, and the robot's other sensors, in a ROS 1 or ROS 2 bag."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from typing import Any

from ormot_ros.errors import OrmotError
from ormot_ros.io import clouds, packets
from ormot_ros.io.records import OdometryRecord, Picture, Reading, Sweep, Transform
from ormot_ros.io.sources import jrdb
from ormot_ros.io.sources.pictures import Pictures
from ormot_ros.io.sources.source import DEFAULT_RATE_HZ, TRIED_FIRST, Source, Spoilt
from ormot_ros.io.sources.storage import Storage, Topic
from ormot_ros.io.stamps import Stamps, seconds

_IMAGES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage", *packets.TYPES)
_ODOMETRY = ("nav_msgs/msg/Odometry",)
_TF = ("tf2_msgs/msg/TFMessage", "tf/msg/tfMessage")
_log = logging.getLogger(__name__)


class BagSource(Source):
    """Unless told, it reads the widest picture, the busiest odometry and every lidar."""

    def __init__(
        self,
        path: Path,
        topic: str | None,
        odometry_topic: str | None,
        lidar_topics: Sequence[str] | None,
    ) -> None:
        self.path = path
        self._storage = Storage(path)
        cameras = self._topics("image", _IMAGES, topic)
        if not cameras:
            others = _names([one for one, count in self._storage.counts.items() if count])
            raise OrmotError(f"{path} holds no images; its topics are: {others}")
        self.topic = cameras[0] if len(cameras) == 1 else max(cameras, key=self._breadth)
        odometry = self._topics("odometry", _ODOMETRY, odometry_topic)[:1]
        self.odometry_topic = odometry[0] if odometry else None
        names = [None] if lidar_topics is None else filter(None, lidar_topics)
        lidars = [one for name in names for one in self._topics("lidar", clouds.TYPES, name)]
        self._others = [*odometry, *lidars, *self._topics("TF", _TF, None)]
        super().__init__(path, self._storage.counts[self.topic], self._rate_hz())
        _log.info("Reading %s, with odometry from: %s", self.topic.name, _names(odometry))
        if lidars:
            _log.info("Range comes also from: %s", _names(lidars))

    def _read(self) -> Iterator[Picture | Reading | Spoilt]:
        is_jrdb = self.topic.name == jrdb.PANORAMA
        pictures = Pictures(jrdb.FRAME if is_jrdb else None)
        for topic, time_s, message in self._storage.messages([self.topic, *self._others]):
            if topic == self.topic:
                yield from pictures.take(message, time_s)
            elif message is not None:
                for one in _readings(topic, message, time_s, pictures.stamps.offset_s):
                    yield jrdb.in_camera_frame(one) if is_jrdb and isinstance(one, Sweep) else one
        yield from pictures.finish(self._storage.counts[self.topic])

    def _topics(self, kind: str, types: Sequence[str], name: str | None) -> list[Topic]:
        counts = self._storage.counts
        topics = [one for one in sorted(counts) if counts[one] and one.type in types]
        topics.sort(key=lambda one: -counts[one])
        if not name:
            return topics
        for suffix in ("", *packets.SUFFIXES):
            if named := [one for one in topics if one.name == name.strip("/") + suffix]:
                return named
        raise OrmotError(f"{self.path} has no {kind} topic {name}; it has: {_names(topics)}")

    def _breadth(self, topic: Topic) -> tuple[float, int]:
        pictures, messages = Pictures(), self._storage.messages([topic])
        taken = (one for _, time_s, message in messages for one in pictures.take(message, time_s))
        for picture in islice(taken, TRIED_FIRST):
            with suppress(OrmotError):
                if isinstance(picture, Picture):
                    height, width = picture.image().shape[:2]
                    # Rounded, so that a preview of the panorama ties with it and loses on width.
                    return round(width / height, 1), width
        return 0.0, 0

    def _rate_hz(self) -> float:
        first = islice(self._storage.messages([self.topic]), TRIED_FIRST)
        stamps = Stamps()
        times_s = sorted(
            stamps.mend(seconds(packets.origin_of(one).stamp), at_s)
            for _, at_s, one in first
            if one
        )
        gaps_s = [after - before for before, after in pairwise(times_s) if after > before]
        return 1 / median(gaps_s) if gaps_s else DEFAULT_RATE_HZ


def _readings(topic: Topic, message: Any, time_s: float, offset_s: float) -> Iterator[Reading]:
    if topic.type in _TF:
        for each in message.transforms:
            yield Transform.of(each, time_s, offset_s, is_static=topic.name.endswith("tf_static"))
    elif topic.type in _ODOMETRY:
        yield OdometryRecord.of(message, time_s, offset_s)
    else:
        with suppress(OrmotError):
            yield Sweep.of(message, topic.name, time_s, offset_s)


def _names(topics: Sequence[Topic]) -> str:
    return ", ".join(sorted(topic.name for topic in topics)) or "none"
