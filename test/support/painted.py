"""Painted blocks as people, and models that see them, for the real engine and the real node."""

from typing import NamedTuple

import cv2
import numpy as np

from ormot_ros.engine.jobs import CropJob, DetectionJob, Verdicts
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.scoring.cues import TextVectors
from ormot_ros.tracking.colour import signatures
from ormot_ros.tracking.track import Detections

PAINTS = {
    "red": (30, 30, 220),
    "blue": (220, 30, 30),
    "black": (25, 25, 25),
    "white": (235, 235, 235),
    "door": (0, 220, 0),
    "stairs": (0, 220, 220),
}
_WALL = (100, 110, 120)
_GAP = 2


class Block(NamedTuple):
    column: float
    coat: str
    height: int = 120
    trousers: tuple = (140, 90, 60)

    @property
    def box(self):
        left = round(self.column)
        return left, 100 - self.height // 2, left + self.height // 3, 100 + self.height // 2


def paint(*people, scenery=None):
    """Draw people, the later in front. Scenery is too flat to be taken for one."""
    image = np.full((200, 1000, 3), _WALL, np.uint8)
    for column, name in (scenery or {}).items():
        image[85:115, column : column + 30] = PAINTS[name]
    for person in people:
        x1, y1, x2, y2 = person.box
        image[max(y1 - _GAP, 0) : y2 + _GAP, x1 - _GAP : x2 + _GAP] = _WALL
        image[max(y1, 0) : 100, x1:x2] = PAINTS[person.coat]
        image[100:y2, x1:x2] = person.trousers
    return image


class Perception:
    def __init__(self, settings):
        pass

    def __call__(self, job):
        if isinstance(job, CropJob):
            return np.ones((len(job.crops), 1))
        if not isinstance(job, DetectionJob):
            return TextVectors("painted", dict.fromkeys(job.phrases, np.ones(1)), np.ones((1, 1)))
        unlike_wall = (job.image != job.image[0, 0]).any(axis=2).astype(np.uint8)
        blobs = cv2.connectedComponentsWithStats(unlike_wall)[2][1:]
        boxes = as_boxes([(x, y, x + w, y + h) for x, y, w, h, _ in blobs if h > 50 and w > h / 6])
        colours = signatures(job.image, Ring.of(job.image), boxes, job.light)
        return Detections(boxes, np.ones(len(boxes)), colours)


class Judge:
    """Says Yes when a crop holds the paint that the phrase names."""

    def __init__(self, settings):
        pass

    def __call__(self, jobs):
        return [
            Verdicts("painted", np.array([[_said(c, text) for text in j.phrases] for c in j.crops]))
            for j in jobs
        ]


def _said(crop, phrase):
    shown = any((crop == v).all(axis=2).any() for k, v in PAINTS.items() if k in phrase)
    return 4.0 if shown else -4.0
