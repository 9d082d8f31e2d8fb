"""The folder that a tracking run fills."""

import logging
import shutil
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Image
from ormot_ros.io.atomic import move
from ormot_ros.io.drawing import draw
from ormot_ros.io.tracks import JSONL_NAME, mot_name, rows
from ormot_ros.io.video import VideoWriter
from ormot_ros.result import Result

VIDEO_NAME = "tracks.mp4"
_VIDEO_WIDTH = 3840  # Browsers' hardware decoders stop at about this.
_log = logging.getLogger(__name__)


@dataclass
class Tally:
    """Whom one sentence has meant so far, and in how many frames."""

    ids: set[int] = field(default_factory=set)
    frames: int = 0


class RunFolder:
    """Writes a run into a subfolder `unfinished-*`, whose files move up when the run ends.

    A run that ends early keeps its finished frames, but never in place of an earlier result.
    """

    def __init__(
        self,
        folder: Path,
        *,
        video_rate_hz: float | None,
        everyone: bool = False,
    ) -> None:
        self.folder = folder
        self.count = 0
        """How many frames have been written."""
        self.tallies: dict[str, Tally] = {}
        self._everyone = everyone
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._staging = Path(tempfile.mkdtemp(prefix="unfinished-", dir=folder))
        except OSError as error:
            raise OrmotError(f"cannot write to the folder {folder}: {error.strerror}") from error
        self._stack = ExitStack()
        self._video = None
        if video_rate_hz:
            video = VideoWriter(self._staging / VIDEO_NAME, video_rate_hz)
            self._video = self._stack.enter_context(video)
        # Ctrl-C reaches only the main thread, so this one never leaves a frame half written.
        self._thread = self._stack.enter_context(ThreadPoolExecutor(1))
        self._writing: Future[None] | None = None

    def __enter__(self) -> "RunFolder":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with self._stack:
            self._wait()
        if self.count and (kind is None or not (self.folder / JSONL_NAME).exists()):
            # tracks.jsonl comes last: whoever finds it finds the rest.
            for file in sorted(self._staging.iterdir(), key=lambda file: file.name == JSONL_NAME):
                move(file, self.folder / file.name)
        elif self.count:
            self.folder = self._staging
        if self.folder != self._staging:
            shutil.rmtree(self._staging)
        if kind and self.count:
            _log.warning("Stopped early; the first %d frames are in %s", self.count, self.folder)

    def write(self, image: Image, result: Result) -> None:
        """Add a frame. It is written while the next one is tracked."""
        self._wait()
        self._writing = self._thread.submit(self._write, image, result)

    def _wait(self) -> None:
        if self._writing:
            self._writing.result()

    def _write(self, image: Image, result: Result) -> None:
        written = rows(result, everyone=self._everyone)
        self._append(JSONL_NAME, "".join(row.json() for row in written))
        for row in written:
            self._append(mot_name(row.description), row.mot())
            tally = self.tallies.setdefault(row.description, Tally())
            tally.ids.update(track.id for track in row.tracks)
            tally.frames += bool(row.tracks)
        if self._video:
            self._video.write(draw(image, result, max_width=_VIDEO_WIDTH))
        self.count += 1

    def _append(self, name: str, text: str) -> None:
        with (self._staging / name).open("a", encoding="utf-8") as file:
            file.write(text)
