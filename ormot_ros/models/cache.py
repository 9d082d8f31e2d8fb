"""The user's cache of what is worked out once from a model's weights."""

import hashlib
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path


def cached(
    name: str, weights: Path, version: Sequence[object], fill: Callable[[Path], None]
) -> Path:
    """Give a folder that `fill` has written, for these weights and this version of the work."""
    files = sorted(weights.resolve().glob("*.safetensors"))
    stats = [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    digest = hashlib.sha256(repr((stats, *version)).encode()).hexdigest()[:16]
    folder = user_cache_path("ormot_ros", ensure_exists=True) / f"{name.replace(' ', '-')}-{digest}"
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                draft = Path(scratch) / "draft"
                draft.mkdir()
                fill(draft)
                draft.rename(folder)
    return folder
