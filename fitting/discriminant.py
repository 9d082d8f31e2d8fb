"""Fits the embedder's linear map on PA-100K's crops, none of which is from a scored scene."""

import argparse
from pathlib import Path

import numpy as np
from scipy.linalg import eigh
from tqdm import trange

from fitting.augmentation import Augmenter
from fitting.crops import pedestrian_crops
from ormot_ros.frame import Floats
from ormot_ros.models.embedder import DISCRIMINANT, Embedder
from ormot_ros.settings import Settings

_VARIANTS, _AXES = 8, 64
_SHRINKAGE = 1.0


def fit(bands: Floats, count: int = _AXES) -> tuple[Floats, Floats]:
    """Give the mean and Fisher's best axes for bands that are indexed by person, variant and band.

    People spread equally along each axis, so that a rare likeness counts as much as a common one.
    """
    people, size = bands.mean(axis=1, keepdims=True), bands.shape[-1]
    within, between = (np.cov(each.reshape(-1, size).T) for each in (bands - people, people))
    within += _SHRINKAGE * np.trace(within) / size * np.eye(size)
    spreads, axes = eigh(between, within, subset_by_index=(size - count, size - 1))
    return people.reshape(-1, size).mean(axis=0), axes / np.sqrt(spreads)


def main() -> None:
    """Write the package's file."""
    parser = argparse.ArgumentParser(prog="python -m fitting.discriminant", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with attributes/")
    crops, settings = pedestrian_crops(parser.parse_args().data), Settings()
    embedder, augmenter = Embedder(settings.identity.model, settings.compute), Augmenter(crops)
    bands = [embedder.bands(augmenter.variants(row, _VARIANTS)) for row in trange(len(crops))]
    mean, axes = fit(np.array(bands))
    np.savez(DISCRIMINANT, mean=mean.astype(np.float32), axes=axes.astype(np.float32))
    print(f"Wrote {DISCRIMINANT}")


if __name__ == "__main__":
    main()
