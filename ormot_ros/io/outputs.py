"""The folder that a tracking run fills."""

import logging
import os
import shutil
import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Image
from ormot_ros.io.atomic import move
from ormot_ros.io.drawing import draw
from ormot_ros.io.tracks import JSONL_NAME, mot_name, read_jsonl, rows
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

    An earlier result then moves into `earlier-*`. A run that ends early keeps its finished
    frames, but never in place of an earlier result.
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
        try:
            with self._stack:
                self._wait()
        except OSError as error:
            self._keep(is_whole=False)
            raise OrmotError(f"cannot write to {self.folder}: {error.strerror}") from error
        self._keep(is_whole=kind is None)

    def write(self, image: Image, result: Result) -> None:
        """Add a frame. It is written while the next one is tracked."""
        self._wait()
        self._writing = self._thread.submit(self._write, image, result)

    def _wait(self) -> None:
        if self._writing:
            self._writing.result()

    def _keep(self, *, is_whole: bool) -> None:
        if self.count and (is_whole or not (self.folder / JSONL_NAME).exists()):
            _set_aside(self.folder, {file.name for file in self._staging.iterdir()})
            # tracks.jsonl comes last: whoever finds it finds the rest.
            for file in sorted(self._staging.iterdir(), key=lambda file: file.name == JSONL_NAME):
                move(file, self.folder / file.name)
        elif self.count:
            self.folder = self._staging
        if self.folder != self._staging:
            shutil.rmtree(self._staging)
        if self.count and not is_whole:
            _log.warning("Stopped early; the first %d frames are in %s", self.count, self.folder)

    def _write(self, image: Image, result: Result) -> None:
        written = rows(result, everyone=self._everyone)
        texts = {mot_name(row.description): row.mot() for row in written}
        self._append({JSONL_NAME: "".join(row.json() for row in written), **texts})
        self.count += 1
        for row in written:
            tally = self.tallies.setdefault(row.description, Tally())
            tally.ids.update(track.id for track in row.tracks)
            tally.frames += bool(row.tracks)
        if self._video:
            self._video.write(draw(image, result, max_width=_VIDEO_WIDTH))

    def _append(self, texts: dict[str, str]) -> None:
        """Add a frame to all the files, or to none if the disk fills."""
        with ExitStack() as undo:
            for name, text in texts.items():
                with (self._staging / name).open("a", encoding="utf-8") as file:
                    undo.callback(os.truncate, file.name, file.tell())
                    file.write(text)
            undo.pop_all()


def _set_aside(folder: Path, coming: set[str]) -> None:
    """Move an earlier result, and whatever else is in the new one's way, into a subfolder."""
    names = {JSONL_NAME, VIDEO_NAME, *coming}
    with suppress(OrmotError, FileNotFoundError):
        for row in read_jsonl(folder / JSONL_NAME):
            names.add(mot_name(row.description))
    if earlier := [folder / name for name in names if (folder / name).exists()]:
        made = time.localtime(max(file.stat().st_mtime for file in earlier))
        aside = Path(
            tempfile.mkdtemp(prefix=time.strftime("earlier-%Y%m%d-%H%M%S-", made), dir=folder)
        )
        shutil.copymode(folder, aside)
        for file in sorted(earlier, key=lambda file: file.name != JSONL_NAME):
            file.rename(aside / file.name)
        _log.warning("The earlier result is now in %s", aside)
