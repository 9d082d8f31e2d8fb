"""Tiles and crops of a frame, in batches of one size."""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from ormot_ros.frame import Image


def stretched(pictures: Iterable[Image], size: tuple[int, int]) -> Image:
    """Resize pictures to one height and width, and stack them."""
    return np.stack([_resized(picture, *size) for picture in pictures])


def batches(pictures: Sequence[Image], size: tuple[int, int], most: int) -> Iterator[Image]:
    """Do the same for so many pictures at a time."""
    return (stretched(pictures[at : at + most], size) for at in range(0, len(pictures), most))


def _resized(picture: Image, height: int, width: int) -> Image:
    if picture.shape[:2] == (height, width):
        return picture
    # Bilinear would skip rows.
    method = cv2.INTER_AREA if len(picture) > 2 * height else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(picture, (width, height), interpolation=method), np.uint8)
