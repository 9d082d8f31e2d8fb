"""Every setting, under the dotted name that ROS, the command line and the reference share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from operator import attrgetter
from typing import Any

from ormot_ros.errors import OrmotError
from ormot_ros.settings.camera import CameraSettings
from ormot_ros.settings.declaration import Declaration, Value, setting
from ormot_ros.settings.engine import (
    AppearanceSettings,
    ComputeSettings,
    DetectorSettings,
    GroundingSettings,
    TrackingSettings,
)
from ormot_ros.settings.identity import IdentitySettings
from ormot_ros.settings.lvlm import LvlmSettings
from ormot_ros.settings.node import NodeSettings


@dataclass(frozen=True)
class Settings:
    """All that can be set. The defaults are the `cpu` profile."""

    max_referred: int = setting(
        0,
        "Most people to publish; 0 is all who match. At 1 the sentence locks on one person.",
        within=(0, 1000),
        live=True,
    )
    camera: CameraSettings = field(default_factory=CameraSettings)
    compute: ComputeSettings = field(default_factory=ComputeSettings)
    detector: DetectorSettings = field(default_factory=DetectorSettings)
    appearance: AppearanceSettings = field(default_factory=AppearanceSettings)
    tracking: TrackingSettings = field(default_factory=TrackingSettings)
    identity: IdentitySettings = field(default_factory=IdentitySettings)
    grounding: GroundingSettings = field(default_factory=GroundingSettings)
    lvlm: LvlmSettings = field(default_factory=LvlmSettings)
    node: NodeSettings = field(default_factory=NodeSettings)

    def values(self) -> dict[str, Value]:
        """Give every value by its dotted name."""
        return {name: attrgetter(name)(self) for name in DECLARATIONS}

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        """Give a copy with new values. A bad value or an unknown name is refused by name."""
        result = self
        for name, value in changes.items():
            checked: Any = declaration_of(name).check(name, value)
            group, _, key = name.rpartition(".")
            if group:
                checked = replace(getattr(result, group), **{key: checked})
            result = replace(result, **{group or key: checked})
        return result


def _declarations(group: Any, prefix: str = "") -> Iterator[tuple[str, Declaration]]:
    for entry in fields(group):
        if "declaration" in entry.metadata:
            yield prefix + entry.name, entry.metadata["declaration"]
        else:
            yield from _declarations(getattr(group, entry.name), f"{entry.name}.")


DECLARATIONS = dict(_declarations(Settings()))


def declaration_of(name: str) -> Declaration:
    """Look a setting up, and suggest the likely one for a misspelt name."""
    if name not in DECLARATIONS:
        likely = get_close_matches(name, DECLARATIONS, n=1)
        hint = f"; did you mean {likely[0]}?" if likely else ""
        raise OrmotError(f"there is no setting {name!r}{hint}")
    return DECLARATIONS[name]
