"""The camera's turn and travel between two frames, from the flow of everything but people."""

import math

import cv2
import numpy as np

from ormot_ros.frame import Floats, Image, Pose
from ormot_ros.geometry.camera import Camera
from ormot_ros.geometry.ring import as_boxes, centres, sizes

_PIXELS = 100_000
_CORNERS = 64
_FEWEST = 10
_CORNERS_LAST_S = 1.0
_STILL_PX = 0.15
_MISMATCH = 20.0
_USUAL_HEIGHT_M = 1.0
_GROUND_SLOPE = -0.1


class Background:
    """Follows corners from frame to frame."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        ring = camera.ring
        scale = min(math.sqrt(_PIXELS / (ring.width * ring.height)), 1.0)
        self._size = max(round(ring.width * scale), 1), max(round(ring.height * scale), 1)
        self._to_full = np.array([ring.width, ring.height]) / self._size
        self._before: Image | None = None
        self._corners = np.empty((0, 2), np.float32)
        self._corners_s = -math.inf

    def remember(self, stamp_s: float, grey: Image) -> None:
        """Take a frame whose motion is already known."""
        self._before = self._reduced(grey)
        self._corners_s = -math.inf

    def step(self, stamp_s: float, grey: Image, boxes: Floats) -> Pose | None:
        """Give the motion since the last frame that moved, or None if there is none to see."""
        before, after = self._before, self._reduced(grey)
        self._before = after
        if before is None:
            return None
        fresh = 0 <= stamp_s - self._corners_s < _CORNERS_LAST_S
        if not fresh:
            self._corners, self._corners_s = self._find(before, boxes), stamp_s
        if len(self._corners) < _FEWEST:
            return None
        start = self._corners
        end, found, mismatch = cv2.calcOpticalFlowPyrLK(
            before, after, start, start.copy(), winSize=(9, 9), maxLevel=3
        )
        kept = (found.ravel() == 1) & (mismatch.ravel() < _MISMATCH) & self._clear(end, boxes)
        if kept.sum() < _FEWEST:
            self._corners_s = -math.inf
            return None
        start, end = start[kept], end[kept].astype(np.float32)
        if np.median(np.hypot(*(end - start).T)) < _STILL_PX:
            # The older frame is kept, so that a slow creep adds up until it can be measured.
            self._before = before if fresh else after
            return None
        self._corners = end
        return self._fit(self._rays(start), self._rays(end))

    def _reduced(self, grey: Image) -> Image:
        return np.asarray(cv2.resize(grey, self._size, interpolation=cv2.INTER_LINEAR), np.uint8)

    def _find(self, grey: Image, boxes: Floats) -> np.ndarray:
        corners = cv2.goodFeaturesToTrack(grey, 2 * _CORNERS, 0.005, 12)
        points = np.empty((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
        return np.asarray(points[self._clear(points, boxes)][:_CORNERS])

    def _clear(self, points: np.ndarray, boxes: Floats) -> np.ndarray:
        people = as_boxes(boxes)
        offsets = (points * self._to_full)[:, None] - centres(people)
        offsets[..., 0] = self._camera.ring.shortest(offsets[..., 0])
        return np.asarray(~(np.abs(offsets) < 0.6 * sizes(people)).all(axis=2).any(axis=1))

    def _rays(self, points: np.ndarray) -> Floats:
        camera, rays = self._camera, []
        for column, row in ((points + 0.5) * self._to_full).tolist():
            bearing = camera.bearing_rad(column)
            rays.append((bearing, camera.slope(row, bearing)))
        return np.array(rays).T

    def _fit(self, start: Floats, end: Floats) -> Pose:
        """Solve for the turn, the travel over the ground, and the parallax of all else."""
        bearing, slope = start
        swing = (end[0] - bearing + np.pi) % math.tau - np.pi
        ground = slope < _GROUND_SLOPE
        nearness = ground * -slope / (self._camera.height_m or _USUAL_HEIGHT_M)
        sin, cos = np.sin(bearing), np.cos(bearing)
        terms = np.stack(
            [-np.ones_like(sin), sin * nearness, -cos * nearness, sin * ~ground, -cos * ~ground], 1
        )
        weights = np.ones_like(swing)
        for _ in range(4):
            weighted = terms.T * weights
            solution = np.linalg.solve(weighted @ terms + 1e-3 * np.eye(5), weighted @ swing)
            misfit = np.abs(swing - terms @ solution)
            weights = 1 / (1 + (misfit / (np.median(misfit) + 1e-5)) ** 2)
        return Pose(float(solution[1]), float(solution[2]), float(solution[0]))
