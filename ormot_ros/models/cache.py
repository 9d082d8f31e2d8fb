"""The user's cache of what is worked out once from a model's weights."""

import hashlib
import json
import logging
import shutil
import tempfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

_log = logging.getLogger(__name__)
_CHECKSUMS = "checksums.json"


def cached(
    name: str, weights: Path, version: Sequence[object], fill: Callable[[Path], None]
) -> Path:
    """Give a folder that `fill` has written, for these weights and this version of the work.

    One that is damaged, as by a full disk or a power cut, is written again.
    """
    folder = user_cache_path("ormot_ros", ensure_exists=True) / label(name, weights, version)
    with FileLock(f"{folder}.lock"):
        if folder.exists() and not _is_whole(folder):
            _log.warning("The cache of the %s is damaged, and is made again", name)
            shutil.rmtree(folder)
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                draft = Path(scratch) / "draft"
                draft.mkdir()
                fill(draft)
                (draft / _CHECKSUMS).write_text(json.dumps(_checksums(draft)))
                draft.rename(folder)
    return folder


def label(name: str, weights: Path, version: Sequence[object]) -> str:
    """Give a folder's name that changes with the weights and with the version."""
    files = sorted(weights.resolve().glob("*.safetensors"))
    stats = [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    digest = hashlib.sha256(repr((stats, *version)).encode()).hexdigest()[:16]
    return f"{name.replace(' ', '-')}-{digest}"


def _is_whole(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / _CHECKSUMS).read_bytes()) == _checksums(folder))
    except (OSError, ValueError):
        return False


def _checksums(folder: Path) -> dict[str, int]:
    checksums = {file.name: 0 for file in folder.iterdir() if file.name != _CHECKSUMS}
    for name in checksums:
        with (folder / name).open("rb") as file:
            while block := file.read(1 << 20):
                checksums[name] = zlib.crc32(block, checksums[name])
    return checksums
