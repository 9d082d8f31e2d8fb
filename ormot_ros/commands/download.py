"""Fetch a profile's models and optimise them for this machine, so that it can work offline."""

import argparse

from ormot_ros.cli import add_settings_options, settings_from


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add_settings_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Load each model once, which also proves that it runs here."""
    settings = settings_from(arguments)

    from ormot_ros.engine.judge import Judge
    from ormot_ros.engine.perception import Perception

    Perception(settings)
    if settings.grounding.mode != "per_frame":
        Judge(settings)
    print("The models are ready, and need no network from now on.")
