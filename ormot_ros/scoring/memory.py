"""A few good pictures of each person, spread over the time they were seen."""

from collections import deque
from dataclasses import dataclass, field

import cv2
import numpy as np

from ormot_ros.frame import Floats, Image, unit
from ormot_ros.geometry.ring import Ring, around, centres, sizes
from ormot_ros.scoring.observation import Measurement, Observation, pool

_MOST_VIEWS = 8
_MOST_FEATURES = 12
_RECENT_VIEWS = 3
_INTERVAL_S = 0.5
_MARGIN = 1.2
_BORDER_SHARE = 0.01
_HEADLESS_SHARE = 0.5
_SURROUNDINGS = np.array([1.8, 1.4])
_LONGEST_SIDE_PX = 320
_SHARP_HEIGHT_PX = 120


@dataclass(frozen=True, eq=False)
class View:
    """A person at one moment: close up, and with enough round them to see a door or stairs."""

    observation: Observation
    portrait: Image
    surroundings: Image


@dataclass(eq=False)
class Memory:
    """One track's views and features, oldest first. `revision` rises with each new one."""

    views: list[View] = field(default_factory=list)
    features: deque[Measurement] = field(default_factory=lambda: deque(maxlen=_MOST_FEATURES))
    revision: int = 0

    def add_feature(self, observation: Observation, feature: Floats) -> None:
        """Keep what the encoder made of the person."""
        self.features.append(Measurement(observation, feature))
        self.revision += 1

    def feature(self, colour: Floats | None, stamp_s: float) -> Floats | None:
        """Give the running feature of whoever has `colour` now, as a unit vector."""
        mean = pool(self.features, colour, stamp_s)
        return None if mean is None else unit(mean)

    def offer(self, observation: Observation, image: Image, ring: Ring, box: Floats) -> None:
        """Keep this sight of the person if it adds something."""
        if self.views:
            last = self.views[-1].observation
            # A poorer view has to wait longer, and a much better one need not wait at all.
            wait_s = _INTERVAL_S * min(4.0, (last.quality / max(observation.quality, 1e-3)) ** 3)
            if observation.stamp_s - last.stamp_s < wait_s:
                return
        wide = around(centres(box), sizes(box).max() * _SURROUNDINGS)
        self.views.append(
            View(observation, portrait(image, ring, box), _small(ring.crop(image, wide)))
        )
        self.revision += 1
        if len(self.views) > _MOST_VIEWS:
            stamps = np.array(
                [view.observation.stamp_s for view in self.views[: 1 - _RECENT_VIEWS]]
            )
            del self.views[1 + int(np.argmin(stamps[2:] - stamps[:-2]))]


def is_headless(ring: Ring, box: Floats) -> bool:
    """Tell whether the image's top cuts someone off."""
    return bool(box[1] < _BORDER_SHARE * ring.height)


def quality(ring: Ring, box: Floats, score: float, hidden: float) -> float:
    """Rate a detection from 0 to 1 by how sure, how whole and how large it is."""
    if is_headless(ring, box):
        hidden = max(hidden, _HEADLESS_SHARE)
    sharpness = min(1.0, float(sizes(box)[1]) / _SHARP_HEIGHT_PX) ** 0.5
    return max(score * (1 - hidden), 0.1) ** 2 * float(sharpness)


def portrait(image: Image, ring: Ring, box: Floats) -> Image:
    """Cut out a person the way the LVLM is shown them."""
    return _small(ring.crop(image, box, margin=_MARGIN))


def _small(crop: Image) -> Image:
    shrink = _LONGEST_SIDE_PX / max(crop.shape)
    if shrink >= 1:
        return crop
    size = [max(1, round(side * shrink)) for side in crop.shape[1::-1]]
    return np.asarray(cv2.resize(crop, size, interpolation=cv2.INTER_LINEAR))
