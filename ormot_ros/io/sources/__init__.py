"""Recordings to track or replay: bags, videos and folders of images."""

import logging
from collections.abc import Sequence
from pathlib import Path

from ormot_ros.errors import OrmotError
from ormot_ros.io.sources.bag import BagSource
from ormot_ros.io.sources.folder import FolderSource
from ormot_ros.io.sources.source import Source
from ormot_ros.io.sources.storage import is_bag
from ormot_ros.io.sources.video import VideoSource

__all__ = ["Source", "open_source"]

_log = logging.getLogger(__name__)


def open_source(
    path: Path | str,
    topic: str | None = None,
    rate_hz: float | None = None,
    *,
    odometry_topic: str | None = None,
    lidar_topics: Sequence[str] | None = None,
) -> Source:
    """Open a recording, and refuse it at once if it gives no picture.

    The topics apply to a bag. `rate_hz` applies to a folder, in place of any times in its names.
    """
    path = Path(path)
    if not path.exists():
        raise OrmotError(f"{path} does not exist; give a bag, a video or a folder of images")
    source: Source
    if is_bag(path):
        source = BagSource(path, topic, odometry_topic, lidar_topics)
    elif path.is_dir():
        source = FolderSource(path, rate_hz)
    else:
        source = VideoSource(path)
    source.check()
    if (topic or odometry_topic or lidar_topics) and not isinstance(source, BagSource):
        _log.warning("%s is not a bag, so the topic is ignored", path)
    if rate_hz is not None and not isinstance(source, FolderSource):
        _log.warning("%s has times of its own, so the rate is ignored", path)
    return source
