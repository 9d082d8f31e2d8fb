"""A few good pictures of each person, spread over the time they were seen."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from ormot_ros.frame import Floats, Image
from ormot_ros.geometry.ring import Ring, around, centres, sizes

_MOST_VIEWS = 8
_RECENT_VIEWS = 3
_INTERVAL_S = 0.5
_MARGIN = 1.2
_SURROUNDINGS = np.array([1.8, 1.4])
_LONGEST_SIDE_PX = 320
_SHARP_HEIGHT_PX = 160


@dataclass(frozen=True, eq=False)
class View:
    """A person at one moment: close up, and with enough round them to see a door or stairs."""

    stamp_s: float
    quality: float
    colour: Floats | None
    portrait: Image
    scene: Image


@dataclass
class Memory:
    """One track's views, oldest first."""

    views: list[View] = field(default_factory=list)

    def offer(
        self,
        stamp_s: float,
        image: Image,
        ring: Ring,
        box: Floats,
        *,
        clear: float,
        colour: Floats | None,
    ) -> None:
        """Keep this sight of the person if it adds something. `clear` is the share not hidden."""
        quality = clear**2 * min(1.0, float(sizes(box)[1]) / _SHARP_HEIGHT_PX) ** 0.5
        if self.views:
            last = self.views[-1]
            # A poorer view has to wait longer, and a much better one need not wait at all.
            wait_s = _INTERVAL_S * min(4.0, (last.quality / max(quality, 1e-3)) ** 3)
            if stamp_s - last.stamp_s < wait_s:
                return
        wide = around(centres(box), sizes(box).max() * _SURROUNDINGS)
        scene = _small(ring.crop(image, wide))
        self.views.append(View(stamp_s, quality, colour, portrait(image, ring, box), scene))
        if len(self.views) > _MOST_VIEWS:
            stamps = np.array([view.stamp_s for view in self.views[: 1 - _RECENT_VIEWS]])
            del self.views[1 + int(np.argmin(stamps[2:] - stamps[:-2]))]


def portrait(image: Image, ring: Ring, box: Floats) -> Image:
    """Cut out a person the way the LVLM is shown them."""
    return _small(ring.crop(image, box, margin=_MARGIN))


def _small(crop: Image) -> Image:
    shrink = _LONGEST_SIDE_PX / max(crop.shape)
    if shrink >= 1:
        return crop
    size = [max(1, round(side * shrink)) for side in crop.shape[1::-1]]
    return np.asarray(cv2.resize(crop, size, interpolation=cv2.INTER_LINEAR))
