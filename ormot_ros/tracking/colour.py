"""The colours of a person from head to foot, which tell strangers apart where CLIP cannot."""

import cv2
import numpy as np

from ormot_ros.frame import Floats, Image
from ormot_ros.geometry.ring import Ring, around, centres, sizes

_BANDS = 5
_PATCH = (8, 6 * _BANDS)
_TRUNK = np.array([0.6, 0.9])
# Soft bins in CIELAB, as OpenCV stores it: fine in the dark, where most clothes are.
_LIGHTNESS = np.array([10, 35, 70, 120, 180, 240])
_CHROMA = 128 + np.array([-22, -8, 0, 8, 22])


def signatures(image: Image, ring: Ring, boxes: Floats) -> Floats:
    """Give a unit vector for each box. The dot product of two is their Bhattacharyya likeness."""
    if not len(boxes):
        return np.zeros((0, _BANDS * len(_LIGHTNESS) * len(_CHROMA) ** 2))
    patches = [
        cv2.resize(ring.crop(image, box), _PATCH, interpolation=cv2.INTER_AREA)
        for box in around(centres(boxes), sizes(boxes) * _TRUNK)
    ]
    lab = cv2.cvtColor(np.concatenate(patches), cv2.COLOR_BGR2LAB).reshape(
        len(boxes), _BANDS, -1, 3
    )
    light, a, b = map(_share, np.moveaxis(lab, -1, 0), (_LIGHTNESS, _CHROMA, _CHROMA))
    chroma = (a[..., None] * b[..., None, :]).reshape(*a.shape[:-1], -1)
    counts = (light.swapaxes(-1, -2) @ chroma).reshape(len(boxes), -1)
    return np.asarray(np.sqrt(counts / counts.sum(axis=1, keepdims=True)))


def _share(values: np.ndarray, bins: np.ndarray) -> Floats:
    """Split each value between the two bins beside it."""
    place = np.interp(values, bins, np.arange(len(bins)))
    return np.asarray((1 - np.abs(place[..., None] - np.arange(len(bins)))).clip(0))
