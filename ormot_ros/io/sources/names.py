"""The files of a folder, in the order that a person would count them, and their times."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime, timezone
from itertools import pairwise
from pathlib import Path
from statistics import median

from natsort import natsorted

_DATE = re.compile(r"(?<!\d)(20\d\d)" + r"\D?(\d\d)" * 5 + r"(?:\D?(\d{3,9}))?(?!\d)")
_SECONDS_AND_NANOSECONDS = re.compile(r"(?<!\d)(\d{10})[_-](\d{1,9})(?!\d)")
_NUMBER = re.compile(r"\d+\.\d+|0*[1-9]\d{8,}")
_UNITS_S = (1.0, 1e-3, 1e-6, 1e-9)
_GAPS_S = (0.002, 2.0)


def files_in(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """List the visible files with these suffixes, in any letter case, with 2 before 10."""
    files = (
        path
        for path in folder.iterdir()
        if path.suffix.lower() in suffixes and not path.name.startswith(".") and not path.is_dir()
    )
    return natsorted(files, key=lambda path: path.name.lower())


def times_in(files: Sequence[Path]) -> dict[Path, float]:
    """Give the files that are named by times, in order and in seconds, if most of them are."""
    for read in (_date, _pair, _number):
        found = {file: value for file in files if (value := read(file.stem)) is not None}
        values = sorted(set(found.values()))
        if 2 * len(found) <= len(files) or len(values) < len(found):
            continue
        gap = median([after - before for before, after in pairwise(values)] or [0])
        # A count since 1970 shows its unit by its size, and one since booting by its steps.
        by_size = (unit for unit in _UNITS_S if 1e9 <= values[0] * unit < 4e9)
        by_step = (unit for unit in _UNITS_S if _GAPS_S[0] <= gap * unit < _GAPS_S[1])
        unit = next(by_size, None) or (gap != 1 and next(by_step, None))
        if unit and (gap * unit >= _GAPS_S[0] or not gap):
            return {file: found[file] * unit for file in sorted(found, key=found.__getitem__)}
    return {}


def _date(name: str) -> float | None:
    with suppress(ValueError):
        if match := _DATE.search(name):
            year, month, day, hour, minute, second = map(int, match.groups()[:6])
            whole = datetime(year, month, day, hour, minute, second, tzinfo=timezone.utc)
            return whole.timestamp() + float(f"0.{match[7] or 0}")
    return None


def _pair(name: str) -> float | None:
    match = _SECONDS_AND_NANOSECONDS.search(name)
    return int(match[1]) + int(match[2]) * 1e-9 if match else None


def _number(name: str) -> float | None:
    numbers = _NUMBER.findall(name)
    return float(max(numbers, key=len)) if numbers else None
