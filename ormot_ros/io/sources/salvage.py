"""Reads bags that were cut off, and so lack the index at their end that rosbags needs.

Both readers go through the file from its start, once to count its messages and again to give them.
"""

import struct
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from rosbags.interfaces import (
    Connection,
    ConnectionExtRosbag1,
    MessageDefinition,
    MessageDefinitionFormat,
)
from rosbags.rosbag1 import reader as ros1
from rosbags.rosbag2.storage_mcap import McapReader
from rosbags.typesys.msg import normalize_msgtype

_ROS1_MAGIC = b"#ROSBAG V2.0\n"
_MCAP_MAGIC = b"\x89MCAP0\r\n"
_MCAP_RECORD = struct.Struct("<BQ")
_NO_DEFINITION = MessageDefinition(MessageDefinitionFormat.NONE, "")


class CutRos1:
    """The whole messages of a ROS 1 bag."""

    def __init__(self, path: Path) -> None:
        self.path = path
        found: dict[int, tuple[str, str]] = {}
        counts: Counter[int] = Counter()
        for kind, header, data in self._records():
            if kind == ros1.RecordType.MSGDATA:
                counts[header.get_uint32("conn")] += 1
            elif kind == ros1.RecordType.CONNECTION:
                fields = ros1.Header.read(BytesIO(struct.pack("<I", len(data)) + data))
                names = header.get_string("topic"), normalize_msgtype(fields.get_string("type"))
                found[header.get_uint32("conn")] = names
        extra = ConnectionExtRosbag1(None, None)
        self.connections = [
            Connection(number, *names, _NO_DEFINITION, "", counts[number], extra, self)
            for number, names in found.items()
        ]

    def messages(self, wanted: Collection[Connection]) -> Iterator[tuple[Connection, int, bytes]]:
        """Give each message's connection, time in nanoseconds and bytes."""
        by_number = {connection.id: connection for connection in wanted}
        for kind, header, data in self._records():
            if kind == ros1.RecordType.MSGDATA and header.get_uint32("conn") in by_number:
                yield by_number[header.get_uint32("conn")], header.get_time("time"), data

    def _records(self) -> Iterator[tuple[int, ros1.Header, bytes]]:
        with self.path.open("rb") as file:
            if file.read(len(_ROS1_MAGIC)) == _ROS1_MAGIC:
                yield from _ros1_records(file)


def _ros1_records(file: BinaryIO) -> Iterator[tuple[int, ros1.Header, bytes]]:
    with suppress(ros1.ReaderError):
        while True:
            header = ros1.Header.read(file)
            kind, size = header.get_uint8("op"), ros1.read_uint32(file)
            if kind != ros1.RecordType.CHUNK:
                yield kind, header, ros1.read_bytes(file, size)
            # An uncompressed chunk's records simply follow, even if the file ends among them.
            elif (compression := header.get_string("compression")) != "none":
                packed = ros1.read_bytes(file, size)
                chunk = ros1.decompressors[compression](packed) if packed else b""
                yield from _ros1_records(BytesIO(chunk))


class CutMcap:
    """The whole chunks of an MCAP file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            reader = self._reader(file)
            reader.meta_scan()
        counts = reader.statistics.channel_message_counts if reader.statistics else {}
        self.connections = [
            one._replace(msgcount=counts.get(one.id, 0)) for one in reader.connections
        ]

    def messages(self, wanted: Collection[Connection]) -> Iterator[tuple[Connection, int, bytes]]:
        """Give each message's connection, time in nanoseconds and bytes."""
        with self.path.open("rb") as file:
            yield from self._reader(file).messages_scan(wanted)

    def _reader(self, file: BinaryIO) -> McapReader:
        reader = McapReader(self.path)
        reader.bio = file
        reader.data_start = reader.data_end = len(_MCAP_MAGIC)
        size = self.path.stat().st_size if file.read(len(_MCAP_MAGIC)) == _MCAP_MAGIC else 0
        while file.tell() + _MCAP_RECORD.size <= size:
            _, length = _MCAP_RECORD.unpack(file.read(_MCAP_RECORD.size))
            if file.tell() + length > size:
                break
            reader.data_end = file.seek(length, 1)
        return reader
