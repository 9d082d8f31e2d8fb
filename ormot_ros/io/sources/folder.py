"""A folder of images."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median

from ormot_ros.errors import OrmotError
from ormot_ros.io.images import decode
from ormot_ros.io.records import Encoded, Picture
from ormot_ros.io.sources.names import files_in, times_in
from ormot_ros.io.sources.source import DEFAULT_RATE_HZ, Source, Spoilt

_PUBLISHABLE = {".jpg": "jpeg", ".jpeg": "jpeg", ".png": "png"}
_SUFFIXES = (*_PUBLISHABLE, ".bmp", ".tif", ".tiff", ".webp")
# A frame number has at most eight digits. Longer ones, and decimals, are times of day.
_NUMBERED = re.compile(r"(.*\D|)(?<!\d\.)(\d{1,8})(\D*)", re.DOTALL)
_log = logging.getLogger(__name__)


class FolderSource(Source):
    """Each file's number is its frame. Files with no such numbers are counted from 0.

    Files that are named by times keep them, unless a rate is given.
    """

    def __init__(self, path: Path, rate_hz: float | None) -> None:
        numbers_per_s = DEFAULT_RATE_HZ if rate_hz is None else rate_hz
        if not 0.01 <= numbers_per_s <= 1000:
            raise OrmotError(f"the rate must be from 0.01 to 1000 frames a second, not {rate_hz}")
        files = files_in(path, _SUFFIXES)
        if not files:
            raise OrmotError(f"{path} holds no images and no bag; give the folder that does")
        times_s = times_in(files)
        _warn_of_strays(files, times_s or files)
        self._files = dict(enumerate(times_s)) or _by_number(files)
        self._stamps_s = {
            number: times_s[file] if times_s and not rate_hz else number / numbers_per_s
            for number, file in self._files.items()
        }
        gaps_s = [after - before for before, after in pairwise(self._stamps_s.values())]
        super().__init__(path, len(self._files), 1 / median(gaps_s or [1 / numbers_per_s]))

    def indices(self) -> Sequence[int]:
        """Give the files' numbers."""
        return list(self._files)

    def _read(self) -> Iterator[Picture | Spoilt]:
        for number, file in self._files.items():
            suffix, stamp_s = file.suffix.lower(), self._stamps_s[number]
            try:
                encoded = Encoded(_PUBLISHABLE.get(suffix, suffix), file.read_bytes())
                content = encoded if suffix in _PUBLISHABLE else decode(encoded)
            except (OrmotError, OSError) as error:
                yield Spoilt(number, str(error))
            else:
                yield Picture(number, stamp_s, stamp_s, content)


def _by_number(files: list[Path]) -> dict[int, Path]:
    series: dict[tuple[str, str], list[tuple[int, Path]]] = defaultdict(list)
    for file in files:
        if match := _NUMBERED.fullmatch(file.stem.lower()):
            series[match[1], match[3]].append((int(match[2]), file))
    longest = max(series.values(), key=len, default=[])
    if 2 * len(longest) <= len(files):
        return dict(enumerate(files))
    for (number, first), (following, second) in pairwise(longest):
        if number == following:
            raise OrmotError(f"{first} and {second.name} are both frame {number}; remove one")
    _warn_of_strays(files, [file for _, file in longest])
    return dict(longest)


def _warn_of_strays(files: list[Path], kept: Iterable[Path]) -> None:
    if strays := sorted(set(files).difference(kept)):
        _log.warning("Ignoring %d image(s) named unlike the rest: %s", len(strays), strays[0])
