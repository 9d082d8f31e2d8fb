"""What a network made of each picture, kept in a folder for the next question."""

import hashlib
import io
import zipfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ormot_ros.errors import OrmotError
from ormot_ros.models.recipe import Array, Network


def remembered(load: Callable[[], Network], folder: Path) -> Network:
    """Give a network that loads and runs only for pictures that it has not seen.

    A picture is filed under its own pixels, so no other footage or settings can be taken for it.
    """
    network = cache(load)

    def run(batch: Array) -> Sequence[Array]:
        files = [_file(folder, picture) for picture in batch]
        rows = list(map(_read, files))
        if unseen := [row for row, outputs in enumerate(rows) if not outputs]:
            for row, *outputs in zip(unseen, *network()(batch[unseen]), strict=True):
                rows[row] = outputs
                _write(files[row], outputs)
        return [np.stack(output) for output in zip(*rows, strict=True)]

    return run


def _file(folder: Path, picture: Array) -> Path:
    digest = hashlib.sha256(np.ascontiguousarray(picture).data)
    digest.update(repr(picture.shape).encode())
    return folder / digest.hexdigest()[:2] / f"{digest.hexdigest()[2:32]}.npz"


def _read(file: Path) -> list[Array]:
    """Give nothing for a file that is missing, or that fails its checksum."""
    try:
        with np.load(io.BytesIO(file.read_bytes())) as arrays:
            return list(arrays.values())
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return []


def _write(file: Path, outputs: Sequence[Array]) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        np.savez(file, *outputs)
    except OSError as error:
        raise OrmotError(
            f"cannot write to the cache {file.parents[2]}: {error.strerror}"
        ) from error
