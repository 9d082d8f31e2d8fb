"""Tracks as files: tracks.jsonl, and MOTChallenge text for each sentence."""

import hashlib
import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

from ormot_ros.errors import OrmotError
from ormot_ros.result import Answer, Box, Person, Result

JSONL_NAME = "tracks.jsonl"
_T = TypeVar("_T")


@dataclass(frozen=True)
class TrackBox:
    """One person in one frame. The score is the belief, and what is not known is None."""

    id: int
    bbox: Box
    score: float
    bearing_rad: float | None = None
    range_m: float | None = None
    velocity_m_s: tuple[float, float] | None = None
    position_m: tuple[float, float] | None = None
    conditions: dict[str, float | None] | None = None


@dataclass(frozen=True)
class Row:
    """Whom one sentence means in one frame, best first: a line of tracks.jsonl."""

    frame: int
    stamp: float
    description: str
    tracks: tuple[TrackBox, ...]
    state: str | None = None
    others: tuple[TrackBox, ...] | None = None
    fixed_frame: str | None = None

    def json(self) -> str:
        """Give the line of tracks.jsonl, with its newline."""
        return json.dumps(self, default=_known) + "\n"

    def mot(self) -> str:
        """Give a line of MOTChallenge text for each track. That format counts frames from 1."""
        lines = []
        for track in self.tracks:
            x1, y1, x2, y2 = track.bbox
            box = f"{x1:.2f},{y1:.2f},{x2 - x1:.2f},{y2 - y1:.2f}"
            lines.append(f"{self.frame + 1},{track.id},{box},{track.score:.4f},-1,-1,-1\n")
        return "".join(lines)


def rows(result: Result, *, everyone: bool = False) -> list[Row]:
    """Give a row for each sentence, rounded as it will be written."""
    return [_row_of(result, answer, everyone) for answer in result.answers]


def mot_name(description: str) -> str:
    """Name a sentence's MOTChallenge file: its first words, and a digest that keeps it unique."""
    words = "-".join(re.findall(r"[^\W_]+", description.lower()))[:50].strip("-")
    digest = hashlib.sha256(description.encode(errors="surrogatepass")).hexdigest()[:8]
    return f"{words or 'sentence'}-{digest}.txt"


def read_jsonl(path: Path) -> Iterator[Row]:
    """Read tracks.jsonl back."""
    return _parsed(path, _row, "a row of tracks.jsonl")


def read_mot(path: Path, *, first_frame: int = 1) -> dict[int, list[TrackBox]]:
    """Read any tracker's MOTChallenge text, by frame counted from 0.

    `first_frame` is the number that the file gives to the first frame of the footage.
    """
    frames: dict[int, list[TrackBox]] = {}
    for frame, track in _parsed(path, _mot_track, "frame, id, left, top, width, height"):
        if frame < first_frame:
            raise OrmotError(f"{path} has a frame {frame}, but should count from {first_frame}")
        frames.setdefault(frame - first_frame, []).append(track)
    return frames


def _row_of(result: Result, answer: Answer, everyone: bool) -> Row:
    chosen = {person.id for person in answer.referred}
    # In the paper's loop, a sentence has no belief about another's people.
    others = (one for one in result.people if one.id in answer.beliefs and one.id not in chosen)
    return Row(
        int(result.index),
        round(float(result.stamp_s), 6),
        answer.description,
        tuple(_track_of(person, answer, everyone) for person in answer.referred),
        answer.state.value,
        tuple(_track_of(person, answer, everyone) for person in others) if everyone else None,
        result.setup.fixed_frame or None,
    )


def _track_of(person: Person, answer: Answer, explained: bool) -> TrackBox:
    where = person.location
    scores = answer.conditions.get(person.id, {})
    return TrackBox(
        int(person.id),
        _rounded(person.box),
        round(float(answer.beliefs[person.id]), 4),
        None if math.isnan(where.bearing_rad) else round(where.bearing_rad, 4),
        where.range_m and round(where.range_m, 3),
        _pair(where.velocity_m_s),
        _pair(where.position_m),
        {name: score and round(score, 4) for name, score in scores.items()} if explained else None,
    )


def _pair(pair: tuple[float, float] | None) -> tuple[float, float] | None:
    return pair and (round(pair[0], 3), round(pair[1], 3))


def _known(record: Row | TrackBox) -> dict[str, object]:
    return {key: value for key, value in vars(record).items() if value is not None}


def _rounded(box: Box) -> Box:
    x1, y1, x2, y2 = (round(float(value), 2) for value in box)
    # Rounding up to a whole pixel could put x1 on the image's width, which no box may have.
    return min(x1, round(math.floor(box[0]) + 0.99, 2)), y1, x2, y2


def _parsed(path: Path, parse: Callable[[str], _T], expected: str) -> Iterator[_T]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, start=1):
            try:
                if line.strip():
                    yield parse(line)
            except (ValueError, KeyError, TypeError) as error:
                raise OrmotError(
                    f"{path}, line {number}: expected {expected}, not {line.strip()[:60]!r}"
                ) from error


def _row(line: str) -> Row:
    row = json.loads(line)
    tracks = tuple(map(_json_track, row["tracks"]))
    others = tuple(map(_json_track, row["others"])) if "others" in row else None
    state, fixed_frame = row.get("state"), row.get("fixed_frame")
    return Row(row["frame"], row["stamp"], row["description"], tracks, state, others, fixed_frame)


def _json_track(entry: dict[str, Any]) -> TrackBox:
    values = {one.name: entry[one.name] for one in fields(TrackBox) if one.name in entry}
    values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    return TrackBox(**values)


def _mot_track(line: str) -> tuple[int, TrackBox]:
    cells = line.strip().rstrip(",").split("," if "," in line else None)
    frame, identity, x, y, width, height, *rest = map(float, cells)
    if not (frame.is_integer() and identity.is_integer() and math.isfinite(x + y + width + height)):
        raise ValueError(line)
    return int(frame), TrackBox(
        int(identity), (x, y, x + width, y + height), rest[0] if rest else 1.0
    )
