"""The command-line options that choose the settings."""

import argparse

from ormot_ros.errors import OrmotError
from ormot_ros.settings import Settings, declaration_of


def add_settings_options(parser: argparse.ArgumentParser) -> None:
    """Give a command the options that choose its settings."""
    parser.add_argument(
        "--profile", default="auto", help="auto, cpu, gpu, paper, baseline or a parameter file"
    )
    parser.add_argument(
        "--params",
        action="append",
        default=[],
        metavar="FILE",
        help="a ROS parameter file to apply over the profile, such as jrdb; may be repeated",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change one setting; may be repeated",
    )


def settings_from(arguments: argparse.Namespace) -> Settings:
    """Read the options that `add_settings_options` gave."""
    from ormot_ros.settings import profiles

    changes = dict(map(_assignment, arguments.set))
    return profiles.load(arguments.profile, files=arguments.params, changes=changes)


def _assignment(text: str) -> tuple[str, object]:
    from ormot_ros.settings.profiles import parse

    name, equals, value = text.partition("=")
    if not equals:
        raise OrmotError(f"--set takes NAME=VALUE, not {text!r}")
    if isinstance(declaration_of(name).default, str):
        return name, value
    try:
        return name, parse(value)
    except OrmotError:
        return name, value
