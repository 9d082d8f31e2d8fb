"""Annotation files: ORSet's (Listing 1 of the paper) and JRDB's own labels."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from pydantic import BaseModel, Field, FiniteFloat, NonNegativeInt, ValidationError

from ormot_ros.errors import OrmotError
from ormot_ros.result import Box

Tracks: TypeAlias = dict[int, dict[int, Box]]
"""For each frame's number, each id's box."""

EVERYONE = "All people."

# The paper prints braces round the list of pairs, which is not JSON.
_PRINTED_RANGE = re.compile(r'("frame_range"\s*:\s*)\{([\d\s,\[\]]*)\}')


@dataclass(frozen=True)
class Annotation:
    """One sentence on one scene, and the people whom it means.

    Every frame of the scene is scored, unless `scored_frames` lists the only labelled ones. A
    track on one of the `ignored` boxes is neither right nor wrong.
    """

    path: Path
    scene: str
    description: str
    tracks: Tracks
    scored_frames: frozenset[int] | None = None
    model_written: bool = False
    types: tuple[str, ...] = ()
    ignored: Tracks = field(default_factory=dict)


def read_annotations(path: Path) -> list[Annotation]:
    """Read one file, or every JSON file below a folder, and refuse them all if one is malformed."""
    if not path.exists():
        raise OrmotError(f"{path} does not exist")
    files = _json_files(path) if path.is_dir() else [path]
    if not files:
        raise OrmotError(f"{path} holds no .json annotation files")
    annotations, faults = [], []
    for file in files:
        try:
            annotations.append(read_annotation(file))
        except OrmotError as fault:
            faults.append(fault)
    if faults:
        others = f" (the first of {len(faults)} malformed files)" if faults[1:] else ""
        raise OrmotError(f"{faults[0]}{others}")
    return annotations


def read_annotation(path: Path) -> Annotation:
    """Read an ORSet file, or a JRDB label file as the sentence that means everyone."""
    if path.is_dir():
        example = next(iter(_json_files(path)), path / "SCENE.json")
        raise OrmotError(f"{path} is a folder; give one scene's file, such as {example}")
    try:
        raw = path.read_bytes()
        text = _PRINTED_RANGE.sub(r"\1[\2]", raw.decode(json.detect_encoding(raw)))
        document = json.loads(text, object_pairs_hook=_unique)
        if not isinstance(document, dict):
            raise ValueError("it must hold one JSON object")
        if "labels" in document and "annotations" not in document:
            return _JrdbFile.model_validate(document).annotation(path)
        return _OrsetFile.model_validate(document).annotation(path)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise OrmotError(f"{path}: {place}: {first['msg'].lower()}") from error
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise OrmotError(f"{path}: it is not JSON: {error}") from error
    except ValueError as error:
        raise OrmotError(f"{path}: {error}") from error


def collect(rows: Iterable[tuple[int, int, Box]]) -> Tracks:
    """Group rows of frame, id and box. A reversed box or an id twice in a frame is a ValueError."""
    tracks: Tracks = {}
    for frame, identity, box in rows:
        if box[2] < box[0] or box[3] < box[1]:
            raise ValueError(
                f"frame {frame}, id {identity}: the box {list(box)} ends before it starts;"
                " across the seam, x2 runs past the image's width"
            )
        if identity in tracks.setdefault(frame, {}):
            raise ValueError(f"frame {frame} has id {identity} twice")
        tracks[frame][identity] = box
    return tracks


def corners(x: float, y: float, width: float, height: float) -> Box:
    """Turn a corner and a size into two corners."""
    return x, y, x + width, y + height


def _json_files(folder: Path) -> list[Path]:
    return sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() == ".json"
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )


def _unique(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    # "7" and "007" are one frame, and the later would silently replace the earlier.
    pairs = [(str(int(key)) if key.isdecimal() else key, value) for key, value in pairs]
    result = dict(pairs)
    if len(result) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key!r} is given twice")
    return result


_Four: TypeAlias = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]


class _OrsetBox(BaseModel):
    id: int
    bbox: _Four


class _OrsetFile(BaseModel, coerce_numbers_to_str=True):
    scene_id: str
    description: str
    frame_range: list[tuple[NonNegativeInt, NonNegativeInt]] = []
    annotations: dict[NonNegativeInt, list[_OrsetBox]]
    ignored: dict[NonNegativeInt, list[_OrsetBox]] = {}
    scored_frames: frozenset[NonNegativeInt] | None = None
    model_written: bool = False
    types: tuple[str, ...] = ()

    def annotation(self, path: Path) -> Annotation:
        scene = self.scene_id.strip()
        if not scene or "/" in scene or scene.startswith("."):
            raise ValueError(f"scene_id must be a name, not {scene!r}")
        if not self.description.strip():
            raise ValueError("description: it is empty")
        tracks, ignored = (
            collect(
                (frame, one.id, one.bbox) for frame, entries in boxes.items() for one in entries
            )
            for boxes in (self.annotations, self.ignored)
        )
        if self.scored_frames is not None and (stray := tracks.keys() - self.scored_frames):
            raise ValueError(f"frame {min(stray)} has boxes but is not in scored_frames")
        return Annotation(
            path,
            scene,
            self.description,
            tracks,
            self.scored_frames,
            self.model_written,
            self.types,
            ignored,
        )


class _JrdbBox(BaseModel):
    label_id: Annotated[str, Field(pattern=r"^\w+:[0-9]+$")]
    box: _Four


class _JrdbFile(BaseModel):
    labels: dict[Annotated[str, Field(pattern=r"^[0-9]+\.\w+$")], list[_JrdbBox]]

    def annotation(self, path: Path) -> Annotation:
        frames = {name: int(name.partition(".")[0]) for name in self.labels}
        tracks = collect(
            (frames[name], int(entry.label_id.partition(":")[2]), corners(*entry.box))
            for name, entries in self.labels.items()
            for entry in entries
        )
        return Annotation(path, path.stem, EVERYONE, tracks, frozenset(frames.values()))
