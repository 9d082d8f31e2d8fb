"""The files of a ROS 1 or ROS 2 bag, as one stream of messages."""

import logging
import re
import weakref
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, suppress
from io import BytesIO
from pathlib import Path, PosixPath
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import quote

from rosbags import rosbag1, rosbag2
from rosbags.interfaces import Connection
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from ormot_ros.errors import OrmotError
from ormot_ros.io.sources.names import files_in
from ormot_ros.io.sources.salvage import CutMcap, CutRos1

_Reader: TypeAlias = rosbag1.Reader | rosbag2.Reader | CutRos1 | CutMcap
_ROS1 = (".bag", ".active")
_REPAIRS = {
    ".bag": "rosbag reindex",
    ".active": "rosbag reindex",
    ".mcap": "mcap recover",
    ".db3": "sqlite3 .recover",
}
_OTHER_TYPES = {
    "tf/msg/tfMessage": "geometry_msgs/TransformStamped[] transforms",
    "tf2_msgs/msg/TFMessage": "geometry_msgs/TransformStamped[] transforms",
    "foxglove_msgs/msg/CompressedVideo": "builtin_interfaces/Time timestamp, string frame_id, "
    "uint8[] data, string format",
    "ffmpeg_image_transport_msgs/msg/FFMPEGPacket": "std_msgs/Header header, int32 width, "
    "int32 height, string encoding, uint64 pts, uint8 flags, bool is_bigendian, uint8[] data",
}
_log = logging.getLogger(__name__)


class Topic(NamedTuple):
    """A topic's name, without the leading slash that only some bags give it, and its type."""

    name: str
    type: str


class _UriSafe(PosixPath):
    """A path that survives rosbags' formatting it, unescaped, into an SQLite URI."""

    def __format__(self, _: str) -> str:
        return re.sub("[%#?]", lambda mark: quote(mark[0]), str(self))


def is_bag(path: Path) -> bool:
    """Tell whether a path is a bag, or a folder with the parts of one."""
    if path.is_dir():
        return _is_rosbag2_folder(path) or bool(files_in(path, _REPAIRS))
    return path.suffix.lower() in _REPAIRS


class Storage:
    """An open bag. It stays open, because opening a compressed one unpacks it."""

    def __init__(self, path: Path) -> None:
        parts = _parts(path)
        stack = ExitStack()
        weakref.finalize(self, stack.close)
        self._readers = _open_all(parts, stack)
        # The types that are read are the same in every distribution, so a bag needs no definitions.
        ros1 = parts[0].suffix.lower() in _ROS1
        types = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_JAZZY)
        for name, fields in _OTHER_TYPES.items():
            if name not in types.types:
                types.register(get_types_from_msg(fields.replace(", ", "\n"), name))
        self._deserialise = types.deserialize_ros1 if ros1 else types.deserialize_cdr
        self.counts: Counter[Topic] = Counter()
        for reader in self._readers:
            for connection in reader.connections:
                self.counts[_topic(connection)] += connection.msgcount

    def messages(self, topics: Collection[Topic]) -> Iterator[tuple[Topic, float, Any]]:
        """Give each message's topic, time of recording and content, which is None if spoilt."""
        for reader in self._readers:
            wanted = [one for one in reader.connections if _topic(one) in topics]
            try:
                for connection, time_ns, data in reader.messages(wanted) if wanted else ():
                    yield _topic(connection), time_ns / 1e9, self._content(connection, data)
            except Exception as error:  # Each decompressor and database has errors of its own.
                _log.warning("%s is damaged, and was read up to there: %s", reader.path, error)
                if isinstance(reader, rosbag1.Reader):
                    # It has closed the chunk that it remembers, which would fail the next reading.
                    reader.current_chunk = (-1, BytesIO())

    def _content(self, connection: Connection, data: bytes) -> object:
        try:
            return self._deserialise(data, connection.msgtype)
        except SerdeError:
            return None


def _topic(connection: Connection) -> Topic:
    return Topic(connection.topic.lstrip("/"), connection.msgtype)


def _is_rosbag2_folder(path: Path) -> bool:
    metadata = path / "metadata.yaml"
    return metadata.is_file() and b"rosbag2_bagfile_information" in metadata.read_bytes()


def _parts(path: Path) -> list[Path]:
    if not path.is_dir() or _is_rosbag2_folder(path):
        return [path]
    parts = files_in(path, _REPAIRS)
    if len({re.sub(r"\d+", "", part.name).removesuffix(".active") for part in parts}) > 1:
        raise OrmotError(f"{path} holds several recordings; name one, such as {parts[0].name}")
    return parts


def _open_all(parts: list[Path], stack: ExitStack) -> list[_Reader]:
    readers, refusals = [], []
    for part in parts:
        try:
            readers += _open(part, stack)
        except OrmotError as refusal:
            refusals.append(refusal)
    if not readers:
        raise refusals[0]
    for reason in refusals:
        _log.warning("Leaving out a part of the bag: %s", reason)
    return readers


def _open(part: Path, stack: ExitStack) -> list[_Reader]:
    suffix = part.suffix.lower()
    try:
        reader = rosbag1.Reader(part) if suffix in _ROS1 else rosbag2.Reader(_UriSafe(part))
        reader.open()
    except PermissionError:
        raise
    except Exception as error:  # rosbags lets many kinds through from a cut file.
        if salvaged := _salvage(part, stack):
            _log.warning("%s is cut off or damaged; reading what is whole", part)
            return salvaged
        cause = " ".join(str(error).split()).rstrip(".") or "it is damaged"
        repair = f" or try `{_REPAIRS[suffix]}`" if suffix in _REPAIRS else ""
        raise OrmotError(
            f"cannot read {part}: {cause}; if it is cut off, copy it again{repair}"
        ) from error
    stack.callback(reader.close)
    return [reader]


def _salvage(part: Path, stack: ExitStack) -> list[_Reader]:
    with suppress(Exception):  # The first error is the one to report.
        if part.is_dir():
            return _open_all(files_in(part, _REPAIRS), stack)
        reader = CutRos1(part) if part.suffix.lower() in _ROS1 else CutMcap(part)
        if any(connection.msgcount for connection in reader.connections):
            return [reader]
    return []
