"""The weights that were fitted with one scene left out, on which that scene is scored."""

from pathlib import Path

from ormot_ros.settings import Settings, profiles

_FOLDER = Path(__file__).with_name("without")


def weights_without(scene: str) -> Path:
    """Give the file's path."""
    return _FOLDER / f"{scene}.json"


def settings_without(scene: str, profile: str = "cpu") -> Settings:
    """Give a profile's settings with those weights."""
    return profiles.load(profile, changes={"grounding.weights": str(weights_without(scene))})
