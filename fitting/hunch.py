"""Fits the map from embeddings to the encoder's features, on PA-100K's crops and no labels."""

import argparse
from pathlib import Path

import numpy as np

from fitting.crops import pedestrian_crops
from ormot_ros.frame import Floats, unit
from ormot_ros.models.embedder import Embedder
from ormot_ros.models.loading import load_encoder
from ormot_ros.scoring.hunch import HUNCH
from ormot_ros.settings import Settings

_RIDGE, _RANK = 2.0, 48


def fit(embeddings: Floats, features: Floats, rank: int = _RANK) -> tuple[Floats, Floats, Floats]:
    """Give the mean, the axes and the shifts, by ridge regression of reduced rank."""
    mean = embeddings.mean(axis=0)
    given = embeddings - mean
    slopes = np.linalg.solve(given.T @ given + _RIDGE * np.eye(len(mean)), given.T @ features)
    _, lengths, directions = np.linalg.svd(given @ slopes, full_matrices=False)
    spreads, directions = lengths[:rank] / np.sqrt(len(given)), directions[:rank]
    return mean, slopes @ directions.T / spreads, spreads[:, None] * directions


def main() -> None:
    """Write the package's file."""
    parser = argparse.ArgumentParser(prog="python -m fitting.hunch", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with attributes/")
    crops, settings = pedestrian_crops(parser.parse_args().data), Settings()
    encoder = load_encoder(settings.appearance, settings.compute)
    embeddings = Embedder(settings.identity.model, settings.compute).embed(crops)
    fitted = fit(embeddings, unit(encoder.crops(crops)))
    mean, axes, shifts = (each.astype(np.float32) for each in fitted)
    np.savez(HUNCH, encoder=encoder.name, mean=mean, axes=axes, shifts=shifts)
    print(f"Wrote {HUNCH}")


if __name__ == "__main__":
    main()
