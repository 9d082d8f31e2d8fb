"""A scene's sentences on their way from a model's draft to ORSet files."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal
from uuid import uuid4

from pydantic import BaseModel, Field, ValidationError

from ormot_ros.errors import OrmotError
from ormot_ros.evaluation.annotations import Annotation
from ormot_ros.io.atomic import write_text
from ormot_ros.orset.types import DescriptionType


class Sentence(BaseModel, frozen=True):
    """A sentence as the page shows it.

    `ids` and `frames` stay as they were typed, so that a half-finished edit is saved too.
    """

    key: Annotated[str, Field(pattern=r"^[a-z0-9-]{1,80}$")]
    person: int
    text: str
    ids: str
    frames: str
    types: tuple[DescriptionType, ...] = ()
    status: Literal["draft", "edited", "accepted", "rejected"] = "draft"
    revision: int = 0


class Review:
    """The folder of one scene: an ORSet file for each sentence, and the work behind them."""

    def __init__(self, out: Path, labels: Annotation) -> None:
        self.labels = labels
        self.folder = out / labels.scene
        # Hidden, so that `ormot eval` and `ormot stats` pass over its JSON.
        self.work = self.folder / ".review"
        self._sentences = self.work / "sentences"
        self._sentences.mkdir(parents=True, exist_ok=True)

    def sentences(self) -> list[Sentence]:
        """Give every sentence, rejected ones included."""
        return [_read(path) for path in sorted(self._sentences.glob("*.json"))]

    def propose(self, sentence: Sentence) -> None:
        """Add a draft, unless its key is taken: that one may have been reviewed."""
        if not self._path(sentence).exists():
            self._write(sentence)

    def save(self, sentence: Sentence) -> Sentence:
        """Keep an edit. One made from an outdated page is kept beside the newer one."""
        path = self._path(sentence)
        if path.exists() and (stored := _read(path)).revision != sentence.revision:
            if stored == sentence.model_copy(update={"revision": stored.revision}):
                return stored
            sentence = sentence.model_copy(update={"key": f"{sentence.person}-{uuid4().hex[:8]}"})
        sentence = sentence.model_copy(update={"revision": sentence.revision + 1})
        self._write(sentence)
        return sentence

    def problem(self, sentence: Sentence) -> str | None:
        """Say why a sentence gives no ORSet file, if something needs mending."""
        try:
            self._document(sentence)
        except ValueError as error:
            return str(error)
        return None

    def _path(self, sentence: Sentence) -> Path:
        return self._sentences / f"{sentence.key}.json"

    def _write(self, sentence: Sentence) -> None:
        write_text(self._path(sentence), sentence.model_dump_json())
        target = self.folder / f"{sentence.key}.json"
        if sentence.status == "rejected" or self.problem(sentence):
            target.unlink(missing_ok=True)
        else:
            write_text(target, json.dumps(self._document(sentence), ensure_ascii=False) + "\n")

    def _document(self, sentence: Sentence) -> dict[str, object]:
        if not sentence.text.strip():
            raise ValueError("The sentence is empty.")
        ids, ranges = _ids(sentence.ids), _ranges(sentence.frames)
        boxes = {
            frame: [{"id": person, "bbox": people[person]} for person in ids if person in people]
            for frame, people in sorted(self.labels.tracks.items())
            if not people.keys().isdisjoint(ids)
            and any(first <= frame <= last for first, last in ranges)
        }
        if absent := set(ids) - {entry["id"] for entries in boxes.values() for entry in entries}:
            raise ValueError(f"Person {min(absent)} has no box in these frames.")
        document: dict[str, object] = {
            "scene_id": self.labels.scene,
            "description": sentence.text.strip(),
            "model_written": sentence.status != "accepted",
            "types": sentence.types,
            "frame_range": ranges if ids else [],
            "annotations": boxes,
        }
        if self.labels.scored_frames is not None:
            document["scored_frames"] = sorted(self.labels.scored_frames)
        return document


def format_ranges(ranges: Iterable[tuple[int, int]]) -> str:
    """Write ranges of frames as the page takes them."""
    return ", ".join(f"{first}-{last}" for first, last in ranges)


def _read(path: Path) -> Sentence:
    try:
        return Sentence.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise OrmotError(f"{path} is damaged: {error.errors()[0]['msg']}") from error


def _ids(text: str) -> list[int]:
    try:
        return sorted({int(word) for word in re.findall(r"[^\s,;]+", text)})
    except ValueError:
        raise ValueError("Give the people as ids, such as 3, 8.") from None


def _ranges(text: str) -> list[tuple[int, int]]:
    ranges = []
    for part in filter(str.strip, re.split(r"[,;]", text)):
        match = re.fullmatch(r"\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?", part)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise ValueError("Give the frames as ranges, such as 120-450, 600-860.")
        ranges.append((int(match[1]), int(match[2] or match[1])))
    return sorted(ranges)
