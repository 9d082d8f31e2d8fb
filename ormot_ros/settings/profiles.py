"""Profiles: ordinary ROS parameter files, which the command line reads too."""

import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from ormot_ros.errors import OrmotError
from ormot_ros.settings import Settings

_log = logging.getLogger(__name__)
_GPU_PROFILE_BYTES = 11 * 2**30
# A parameter file may hold these for the node; they are not settings of the engine.
_NODE_ONLY = ("profile", "description", "use_sim_time", "qos_overrides")


def load(
    profile: str = "auto", *, files: Sequence[str] = (), changes: Mapping[str, object] | None = None
) -> Settings:
    """Apply a profile, then more parameter files, then single changes.

    The profile and each file are a path, or the name of a file in `config/`.
    """
    settings = Settings()
    for name in files:
        _apply(settings, name)  # Refuse a mistake before `auto` spends seconds on the GPU.
    settings.changed(changes or {})
    for name in (_choose() if profile == "auto" else profile, *files):
        settings = _apply(settings, name)
    return settings.changed(changes or {})


def config_folder() -> Path:
    """Find `config/`, in a checkout or in the prefix that the package was installed to."""
    package = Path(__file__).resolve().parents[1]
    if (package.parent / "package.xml").is_file():
        return package.parent / "config"
    installed = (prefix / "share/ormot_ros/config" for prefix in package.parents)
    return next(filter(Path.is_dir, installed), Path(sys.prefix) / "share/ormot_ros/config")


def _apply(settings: Settings, name: str) -> Settings:
    path = config_folder() / f"{name}.yaml"
    if not path.is_file():
        path = Path(name)
    if not path.is_file():
        known = ", ".join(sorted(file.stem for file in config_folder().glob("*.yaml")))
        raise OrmotError(f"{name} is neither a parameter file nor one of: {known}")
    try:
        values = dict(_parameters(yaml.safe_load(path.read_bytes())))
        if not values and path.parent != config_folder():
            raise OrmotError("it sets no ros__parameters for /** or the node ormot")
        engine = {key: v for key, v in values.items() if key.split(".")[0] not in _NODE_ONLY}
        return settings.changed(engine)
    except (yaml.YAMLError, OrmotError) as error:
        raise OrmotError(f"{path}: {' '.join(str(error).split())}") from error


def _parameters(document: object, node: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(document, dict):
        for key, value in document.items():
            if key != "ros__parameters":
                yield from _parameters(value, str(key))
            elif node.rpartition("/")[2] in ("**", "*", "ormot") and isinstance(value, dict):
                yield from _flatten(value)


def _flatten(tree: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _choose() -> str:
    from ormot_ros.models.hardware import survey

    gpu = survey()
    profile = "gpu" if gpu.free_bytes >= _GPU_PROFILE_BYTES else "cpu"
    _log.info("Using the %s profile: %s", profile, gpu.summary)
    return profile
