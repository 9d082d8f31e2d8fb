"""Fetch a profile's models and optimise them for this machine, so that it can work offline."""

import argparse

from ormot_ros.settings.options import add_settings_options, settings_from


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add_settings_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Fetch all the weights, and load the small models, which converts them once."""
    settings = settings_from(arguments)

    from ormot_ros.models.detector import Detector
    from ormot_ros.models.loading import load_embedder, load_encoder, load_vectors
    from ormot_ros.models.lvlm.loading import download_lvlm, load_small_lvlm
    from ormot_ros.scoring.bank import BANK

    download_lvlm(settings)
    load_small_lvlm(settings)
    if settings.detector.model != "lvlm":
        Detector(settings.detector, settings.compute)
    load_embedder(settings)
    load_vectors(load_encoder(settings.appearance, settings.compute), BANK)
    print("The models are ready, and need no network from now on.")
