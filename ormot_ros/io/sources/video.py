"""A video file."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from ormot_ros.errors import OrmotError
from ormot_ros.io.limits import check_size
from ormot_ros.io.packets import pixels
from ormot_ros.io.records import Picture
from ormot_ros.io.sources.source import DEFAULT_RATE_HZ, Source, Spoilt


class VideoSource(Source):
    """Frames carry the video's own times, counted from the first, so the rate may vary.

    Where each of two lenses has a square track of its own, as in an `.insv`, they go side by side.
    """

    def __init__(self, path: Path) -> None:
        with _open(path) as container:
            stream = container.streams.video[0]
            rate_hz = float(stream.average_rate or stream.guessed_rate or DEFAULT_RATE_HZ)
            super().__init__(path, stream.frames or None, rate_hz)
            sizes = [(each.width, each.height) for each in container.streams.video[:2]]
            self._lenses = 2 if sizes == [(stream.height, stream.height)] * 2 else 1
            try:
                check_size(self._lenses * stream.width, stream.height)
            except OrmotError as error:
                raise OrmotError(f"cannot use {path}: {error}") from error

    def _read(self) -> Iterator[Picture | Spoilt]:
        start_s: float | None = None
        stamp_s = -1 / self.rate_hz
        for index, parts in enumerate(zip(*map(self._decoded, range(self._lenses)), strict=False)):
            if errors := [part for part in parts if isinstance(part, av.FFmpegError)]:
                yield Spoilt(index, f"the video is damaged or cut off ({errors[0].strerror})")
                continue
            frame, own_s = parts[0], stamp_s
            if frame.pts is not None:
                start_s = frame.time if start_s is None else start_s
                own_s = frame.time - start_s
            stamp_s = own_s if own_s > stamp_s else stamp_s + 1 / self.rate_hz
            upright = [np.rot90(pixels(part), round(part.rotation / 90)) for part in parts]
            image = np.hstack(upright) if upright[1:] else np.ascontiguousarray(upright[0])
            yield Picture(index, stamp_s, stamp_s, image)

    def _decoded(self, track: int) -> Iterator[av.VideoFrame | av.FFmpegError]:
        with _open(self.path) as container:
            try:
                for packet in container.demux(container.streams.video[track]):
                    try:
                        yield from packet.decode()
                    except av.FFmpegError as error:
                        yield error
            except av.FFmpegError as error:
                yield error


def _open(path: Path) -> InputContainer:
    refusal = f"{path} is not a bag, a folder of images or a video that can be read"
    try:
        # FFmpeg would take the start of a relative name with a colon for a protocol.
        container = av.open(str(path.absolute()), metadata_errors="replace")
    except av.FFmpegError as error:
        raise OrmotError(f"{refusal} ({error.strerror}); is it cut off?") from error
    streams = container.streams.video
    # FFmpeg offers to play any text file as a video of a terminal.
    if not streams or streams[0].codec_context is None or container.format.name == "tty":
        container.close()
        raise OrmotError(refusal)
    return container
