"""The colours of a person from head to foot, which tell strangers apart where a feature cannot."""

import cv2
import numpy as np

from ormot_ros.frame import Floats, Image, unit
from ormot_ros.geometry.ring import Ring, around, centres, sizes
from ormot_ros.tracking.light import PLAIN, Light

_BANDS, _ROWS, _COLUMNS = 9, 5, 12
_TRUNK = np.array([0.6, 0.94])
# The middle columns are the likeliest to be the person.
_WEIGHTS = np.tile(np.exp(-2 * np.linspace(-1, 1, _COLUMNS) ** 2), _ROWS)[:, None]
# Soft bins in CIELAB, as OpenCV stores it: fine in the dark, where most clothes are.
_LIGHTNESS = np.array([4, 12, 24, 45, 80, 130, 190, 245])
_CHROMA = 128 + np.array([-22, -8, 0, 8, 22])
_COLOURED = _BANDS * len(_LIGHTNESS) * len(_CHROMA) ** 2
# Strangers differ about half as much in lightness alone.
_GREY_CONTRAST = 2.0


def signatures(image: Image, ring: Ring, boxes: Floats, light: Light = PLAIN) -> Floats:
    """Give two unit vectors in one row for each box: of its colours, and of its lightness alone.

    In a grey image the first is zero. Compare rows with `likeness`.
    """
    if not len(boxes):
        return np.zeros((0, _COLOURED + _BANDS * len(_LIGHTNESS)))
    patches = [
        cv2.resize(ring.crop(image, box), (_COLUMNS, _BANDS * _ROWS), interpolation=cv2.INTER_AREA)
        for box in around(centres(boxes), sizes(boxes) * _TRUNK)
    ]
    strip = light.undo(np.concatenate(patches))
    grey = cv2.cvtColor(cv2.cvtColor(strip, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    lab, grey_lab = (
        cv2.cvtColor(each, cv2.COLOR_BGR2LAB).reshape(len(boxes), _BANDS, -1, 3)
        for each in (strip, grey)
    )
    level, a, b = map(_share, np.moveaxis(lab, -1, 0), (_LIGHTNESS, _CHROMA, _CHROMA))
    chroma = (a[..., None] * b[..., None, :]).reshape(*a.shape[:-1], -1)
    colours = _roots((_WEIGHTS * level).swapaxes(-1, -2) @ chroma) * (not light.is_grey)
    lightness = _roots((_WEIGHTS * _share(grey_lab[..., 0], _LIGHTNESS)).sum(axis=2))
    return np.hstack([colours, lightness])


def likeness(first: Floats, second: Floats) -> Floats:
    """Give the Bhattacharyya likeness of signatures, one or a row of them on each side."""
    coloured = first[..., :_COLOURED] @ second[..., :_COLOURED].T
    in_colour = np.multiply.outer(*(each[..., :_COLOURED].any(axis=-1) for each in (first, second)))
    if in_colour.all():
        return np.asarray(coloured)
    grey = first[..., _COLOURED:] @ second[..., _COLOURED:].T
    return np.where(in_colour, coloured, 1 - _GREY_CONTRAST * (1 - grey))


def mixed(old: Floats | None, new: Floats, share: float) -> Floats:
    """Move a signature part of the way to another. A grey one leaves the colours as they were."""
    return new.copy() if old is None else normalised((1 - share) * old + share * new)


def normalised(total: Floats) -> Floats:
    """Make a signature of a sum of them."""
    return np.concatenate([unit(total[:_COLOURED]), unit(total[_COLOURED:])])


def _roots(counts: Floats) -> Floats:
    flat = counts.reshape(len(counts), -1)
    return np.asarray(np.sqrt(flat / flat.sum(axis=1, keepdims=True)))


def _share(values: np.ndarray, bins: np.ndarray) -> Floats:
    """Split each value between the two bins beside it."""
    place = np.interp(values, bins, np.arange(len(bins)))
    return np.asarray((1 - np.abs(place[..., None] - np.arange(len(bins)))).clip(0))
