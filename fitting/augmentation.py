"""One picture of someone, as it might have been taken in another place by another camera."""

from collections.abc import Sequence

import cv2
import numpy as np

from ormot_ros.frame import Floats, Image
from ormot_ros.models.calibration import dead_leaves
from ormot_ros.models.embedder import SIZE
from ormot_ros.models.pixels import stretched

_ROWS, _COLUMNS = SIZE
_SIDE_COLUMNS = _COLUMNS // 8


class Augmenter:
    """Changes all that says nothing of who someone is: the background, box, light and sharpness."""

    def __init__(self, crops: Sequence[Image]) -> None:
        self._crops = stretched(crops, SIZE)
        self._leaves = np.concatenate(dead_leaves())
        self._random = np.random.default_rng(0)
        cv2.setRNGSeed(0)

    def variants(self, row: int, count: int) -> list[Image]:
        """Give some variants of a crop. The first keeps its background."""
        crop = self._crops[row]
        masks = [np.ones(SIZE), *[_silhouette(crop)] * (count - 1)]
        return [self._degraded(self._placed(crop, mask)) for mask in masks]

    def _placed(self, crop: Image, mask: Floats) -> Floats:
        """Put the person before another background, in a box as loose as a detector's."""
        normal = self._random.normal
        left, right = self._random.permutation(normal([0.08, 0.92], 0.07))
        top, bottom, lean = normal([0, 1, 0], [0.025, 0.035, 0.05])
        box = np.array([[left + lean, top], [right + lean, top], [left - lean, bottom]])
        corners = np.array([box, [[0, 0], [1, 0], [0, 1]]]) * SIZE[::-1]
        warp = cv2.getAffineTransform(*corners.astype(np.float32))
        person, share = (
            cv2.warpAffine(each, warp, SIZE[::-1], borderMode=cv2.BORDER_REPLICATE)
            for each in (crop, mask)
        )
        lit = person * np.exp(normal(0, 0.15) + normal(0, 0.02, 3))
        return np.asarray(lit * share[..., None] + self._background() * (1 - share[..., None]))

    def _background(self) -> Floats:
        """Give painted shapes, or the side of someone else's crop, in any colour."""
        random = self._random
        if random.random() < 0.35:
            leaves, rows = random.choice(self._leaves), random.integers(12, 200)
            piece = leaves[-rows:, random.integers(0, len(leaves) - rows) :][:, : rows // 2]
        else:
            side = random.choice(self._crops)[:, :_SIDE_COLUMNS]
            piece = np.tile(np.hstack([side, side[:, ::-1]]), (1, int(random.integers(1, 5)), 1))
        [picture] = stretched([piece], SIZE)
        shade = random.uniform(20, 220) + random.normal(0, 18, 3)
        return np.asarray((picture - picture.mean()) * random.uniform(0.4, 1.3) + shade)

    def _degraded(self, picture: Floats) -> Image:
        """Give a picture as it looks from afar, and compressed."""
        random = self._random
        rows = 40 * 5 ** random.random()
        size = round(rows * random.uniform(0.3, 0.5)), round(rows)
        pixels = picture.clip(0, 255).astype(np.uint8)
        small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
        quality = cv2.IMWRITE_JPEG_QUALITY, int(random.integers(50, 98))
        return np.asarray(cv2.imdecode(cv2.imencode(".jpg", small, quality)[1], cv2.IMREAD_COLOR))


def _silhouette(crop: Image) -> Floats:
    """Cut the person out with GrabCut, starting from where a body usually is in its box."""
    down = np.linspace(0, 1, _ROWS)[:, None]
    half_width = np.interp(down, [0, 0.12, 0.22, 0.55, 1], [0.2, 0.3, 0.62, 0.6, 0.4])
    distance = np.abs(np.linspace(-1, 1, _COLUMNS)) / half_width
    labels = np.where(distance < 1, cv2.GC_PR_FGD, cv2.GC_PR_BGD).astype(np.uint8)
    labels[distance > 1.55] = cv2.GC_BGD
    labels[(distance < 0.4) & (down > 0.06) & (down < 0.6)] = cv2.GC_FGD
    models = np.zeros((2, 1, 65))
    cv2.grabCut(crop, labels, (0, 0, 0, 0), models[0], models[1], 2, cv2.GC_INIT_WITH_MASK)
    is_person = np.isin(labels, (cv2.GC_FGD, cv2.GC_PR_FGD))
    return np.asarray(cv2.GaussianBlur(is_person.astype(np.float64), (0, 0), 0.8))
