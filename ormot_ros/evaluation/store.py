"""Finished runs, filed under everything that could have changed their tracks."""

import hashlib
from collections.abc import Iterable, Mapping
from importlib.metadata import distributions
from pathlib import Path

from platformdirs import user_cache_path

import ormot_ros
from ormot_ros.scoring.scorers import Scorers
from ormot_ros.settings import Settings

_PACKAGE = Path(ormot_ros.__file__).parent
_MAKES_NO_TRACKS = ("action", "commands", "evaluation", "msg", "orset", "ros", "srv")
_LIBRARIES = (
    *("av", "bitsandbytes", "nncf", "numpy", "open_clip_torch", "opencv-python-headless"),
    *("opencv-python", "openvino", "pillow", "scipy", "timm", "torch", "trackers", "transformers"),
)


def default_folder() -> Path:
    """Give the folder in the user's cache."""
    return user_cache_path("ormot_ros") / "eval"


class Store:
    """The runs that were made with one set of settings, by this code and these libraries."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        values = {k: v for k, v in settings.values().items() if not k.startswith("node.")}
        del values["grounding.weights"]  # Its contents count, and not where it is.
        del values["compute.cache"]
        libraries = {(one.name, one.version) for n in _LIBRARIES for one in distributions(name=n)}
        weights = Scorers(settings.grounding.weights).file
        files = _code(), _local_models(values), _contents([weights])[0][1]
        self.folder = folder / digest(values, sorted(libraries), files)

    def path(self, footage: str, description: str) -> Path:
        """Give the place of one sentence's rows, on footage that `footage_digest` has named."""
        return self.folder / footage / f"{digest(description)}.jsonl"


def footage_digest(path: Path, *reading: object) -> str:
    """Name a recording by its contents, and by the options that it is read with."""
    files = _files(path) if path.is_dir() else [path]
    return digest(_contents(files), reading)


def digest(*values: object) -> str:
    """Give a short name that differs whenever the values do."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:24]


def _code() -> list[tuple[str, str]]:
    return _contents(
        file
        for file in _files(_PACKAGE)
        if file.suffix != ".pyc" and file.relative_to(_PACKAGE).parts[0] not in _MAKES_NO_TRACKS
    )


def _local_models(values: Mapping[str, object]) -> list[tuple[str, int, int]]:
    # Weights run to many gigabytes, so their size and date stand in for their contents.
    folders = [Path(str(value)) for name, value in values.items() if name.endswith(".model")]
    return [
        (file.name, file.stat().st_size, file.stat().st_mtime_ns)
        for folder in folders
        if folder.name
        for file in _files(folder)
    ]


def _files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("[!.]*") if file.is_file())


def _contents(files: Iterable[Path]) -> list[tuple[str, str]]:
    digests = []
    for file in files:
        contents = hashlib.sha256()
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                contents.update(block)
        digests.append((file.name, contents.hexdigest()))
    return digests
