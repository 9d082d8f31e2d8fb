"""Profiles: ordinary ROS parameter files, which the command line reads too."""

import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from ormot_ros.errors import OrmotError
from ormot_ros.settings import Settings, hardware

_log = logging.getLogger(__name__)
_GPU_PROFILE_BYTES = 13 * 2**30
# A parameter file may hold these for the node; they are not settings of the engine.
_NODE_ONLY = ("description", "use_sim_time", "qos_overrides")


def load(
    profile: str = "auto", *, files: Sequence[str] = (), changes: Mapping[str, object] | None = None
) -> Settings:
    """Apply a profile, then more parameter files, then single changes.

    The profile and each file are a path, or the name of a file in `config/`. A file may name
    the `profile` that it builds on.
    """
    own = {key: value for name in files for key, value in _read(name).items()}
    own.update(changes or {})
    named = str(own.pop("profile", "auto"))
    Settings().changed(own)  # Refuse a mistake before `auto` spends seconds on the GPU.
    profile = named if profile == "auto" else profile
    values = _read(_choose() if profile == "auto" else profile)
    if base := values.pop("profile", None):
        values = _read(_choose() if base == "auto" else str(base)) | values
        values.pop("profile", None)
    return Settings().changed(values | own)


def parse(text: str | bytes) -> object:
    """Read YAML 1.2, in which `1e-1` is a number and a repeated key is an error."""
    try:
        return YAML(typ="safe", pure=True).load(text)
    except (YAMLError, ValueError) as error:
        raise OrmotError(" ".join(str(error).split())) from error


def config_folder() -> Path:
    """Find `config/`, in a checkout or in the prefix that the package was installed to."""
    package = Path(__file__).resolve().parents[1]
    if (package.parent / "package.xml").is_file():
        return package.parent / "config"
    installed = (prefix / "share/ormot_ros/config" for prefix in package.parents)
    return next(filter(Path.is_dir, installed), Path(sys.prefix) / "share/ormot_ros/config")


def _read(name: str) -> dict[str, object]:
    path = config_folder() / f"{name}.yaml"
    if not path.is_file():
        path = Path(name)
    if not path.is_file():
        known = ", ".join(sorted(file.stem for file in config_folder().glob("*.yaml")))
        raise OrmotError(f"{name} is neither a parameter file nor one of: {known}")
    try:
        sections = dict(_sections(parse(path.read_bytes())))
        if not sections:
            raise OrmotError("it sets no ros__parameters for /** or the node ormot")
        if len(nodes := [node for node in sections if "*" not in node]) > 1:
            raise OrmotError(f"it sets both {nodes[0]} and {nodes[1]}; give each node its own file")
        values = {key: value for tree in sections.values() for key, value in _flatten(tree)}
        values = {key: v for key, v in values.items() if key.split(".")[0] not in _NODE_ONLY}
        Settings().changed({key: value for key, value in values.items() if key != "profile"})
    except OrmotError as error:
        raise OrmotError(f"{path}: {error}") from error
    return values


def _sections(document: object, node: str = "") -> Iterator[tuple[str, Mapping[str, object]]]:
    if isinstance(document, dict):
        for key, value in document.items():
            if key != "ros__parameters":
                yield from _sections(value, f"{node}/{str(key).strip('/')}")
            elif node.rpartition("/")[2] in ("**", "*", "ormot") and isinstance(value, dict):
                yield node, value


def _flatten(tree: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _choose() -> str:
    gpu = hardware.probe_gpu()
    profile = "gpu" if gpu.free_bytes >= _GPU_PROFILE_BYTES else "cpu"
    _log.info("Using the %s profile: %s", profile, gpu.summary)
    return profile
