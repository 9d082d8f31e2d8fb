"""The fit of the embedder's linear map."""

import numpy as np

from fitting.augmentation import Augmenter
from fitting.discriminant import fit


def test_the_axes_follow_people_and_not_their_variants():
    random = np.random.default_rng(0)
    people = random.normal(size=(200, 1, 2, 4)) * [1, 0.2, 0, 0]
    bands = 5 + people + random.normal(size=(200, 6, 2, 4)) * [0.1, 0.01, 3, 0.1]
    mean, axes = fit(bands, 1)
    assert np.abs(mean - 5).max() < 0.2
    assert np.abs(axes[:, 0]).argmax() == 0


def test_variants_keep_the_clothes_and_change_the_background():
    crop = np.full((200, 80, 3), 120, np.uint8)
    crop[10:190, 20:60] = 0, 0, 200
    variants = Augmenter([crop]).variants(0, 8)
    chests = np.array([each[len(each) // 3, each.shape[1] // 2] for each in variants], float)
    assert (chests[:, 2] > 100 + chests[:, :2].max(axis=1)).all()
    assert np.std([each[0, 0] for each in variants]) > 20
