"""Models that see painted blocks as people."""

import numpy as np

from ormot_ros.geometry.ring import as_boxes
from ormot_ros.tracking.track import Detections


class Perception:
    def __init__(self, settings):
        pass

    def __call__(self, job):
        return Detections(as_boxes([]), np.zeros(0))
