"""H.264 MP4 files that play in a browser."""

from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from types import TracebackType
from typing import cast

import av
import cv2
from av.container import OutputContainer

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Image
from ormot_ros.io.atomic import replacing

_BT601 = 6  # FFmpeg's number for the matrix that OpenCV converts with


class VideoWriter:
    """Writes images at a steady rate, all at the size of the first.

    The file appears when the block ends, or is interrupted. After an error, or with no image
    written, whatever was at the path stays.
    """

    def __init__(self, path: Path | str, rate_hz: float) -> None:
        self._path = Path(path)
        self._rate_hz = Fraction(rate_hz).limit_denominator(1001)
        self._stack = ExitStack()
        self._stream: av.VideoStream | None = None
        self._count = 0

    def __enter__(self) -> "VideoWriter":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if isinstance(error, Exception):
            self._stack.__exit__(kind, error, traceback)
            return
        with self._stack:
            self._encode(None)

    def write(self, image: Image) -> None:
        """Add one image."""
        stream = self._stream = self._stream or self._start(image)
        fitted: cv2.typing.MatLike = image
        if image.shape[:2] != (stream.height, stream.width):
            fitted = cv2.resize(image, (stream.width, stream.height))
        planes = cv2.cvtColor(fitted, cv2.COLOR_BGR2YUV_I420)
        frame = av.VideoFrame.from_ndarray(planes.astype("uint8", copy=False), format="yuv420p")
        frame.pts, self._count = self._count, self._count + 1
        self._encode(frame)

    def _start(self, image: Image) -> av.VideoStream:
        temporary = self._stack.enter_context(replacing(self._path)).absolute()
        container = self._stack.enter_context(
            av.open(str(temporary), "w", format="mp4", options={"movflags": "+faststart"})
        )
        # With no frames held back for look-ahead, an interrupted run has nothing left to encode.
        options = {"preset": "superfast", "tune": "zerolatency", "crf": "23"}
        stream = container.add_stream("libx264", rate=self._rate_hz, options=options)
        stream.height, stream.width = (side + side % 2 for side in image.shape[:2])
        stream.pix_fmt = "yuv420p"
        stream.codec_context.colorspace = _BT601
        return stream

    def _encode(self, frame: av.VideoFrame | None) -> None:
        try:
            if self._stream:
                cast(OutputContainer, self._stream.container).mux(self._stream.encode(frame))
        except av.FFmpegError as error:
            raise OrmotError(f"cannot write {self._path}: {error.strerror}") from error
