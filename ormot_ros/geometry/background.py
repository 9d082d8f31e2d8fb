"""The camera's turn and travel between two frames, from the flow of everything but people."""

import math

import cv2
import numpy as np

from ormot_ros.frame import ORIGIN, Floats, Image, Pose
from ormot_ros.geometry.camera import Camera
from ormot_ros.geometry.ring import as_boxes, centres, sizes

_PIXELS = 100_000
_CORNERS = 40
_FEWEST = 10
_SURE_SHARE = 0.8
_CORNERS_LAST_S = 1.0
_STILL_PX = 0.15
_MISMATCH = 20.0
_USUAL_HEIGHT_M = 1.0
_GROUND_SLOPE = -0.2
_FEWEST_ON_GROUND = 3
_FLOOR_QUANTILE = 0.7
_NOISE_RAD = 5e-4
_COURSES_RAD = np.radians(np.arange(0.0, 180.0, 10.0))


class Background:
    """Follows corners from frame to frame."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        ring = camera.ring
        scale = min(math.sqrt(_PIXELS / (ring.width * ring.height)), 1.0)
        self._size = max(round(ring.width * scale), 1), max(round(ring.height * scale), 1)
        self._to_full = np.array([ring.width, ring.height]) / self._size
        rows = np.arange(self._size[1]) * self._to_full[1]
        floor = [[camera.slope(row, 0.0) < _GROUND_SLOPE] for row in rows]
        self._floor = np.tile(np.array(floor, np.uint8), self._size[0])
        self._before: Image | None = None
        self._corners = np.empty((0, 2), np.float32)
        self._corners_s = -math.inf

    def step(self, stamp_s: float, grey: Image, boxes: Floats) -> Pose | None:
        """Give the motion since the last frame that moved, or None if it cannot be seen."""
        before, after = self._before, self._reduced(grey)
        self._before = after
        if before is None:
            return None
        fresh = 0 <= stamp_s - self._corners_s < _CORNERS_LAST_S
        if not fresh:
            self._corners, self._corners_s = self._find(before, boxes), stamp_s
        if len(self._corners) < _FEWEST:
            return None
        start, end = self._follow(before, after, 0, boxes)
        if len(start) < _SURE_SHARE * len(self._corners):
            turned = self._follow(before, after, _shift_px(before, after), boxes)
            start, end = turned if len(turned[0]) > len(start) else (start, end)
        if len(start) < _FEWEST:
            self._corners_s = -math.inf
            return None
        if np.median(np.hypot(*(end - start).T)) < _STILL_PX:
            # The older frame is kept, so that a slow creep adds up until it can be measured.
            self._before = before if fresh else after
            return ORIGIN
        self._corners = end
        return self._fit(self._rays(start), self._rays(end))

    def _follow(
        self, before: Image, after: Image, shift_px: int, boxes: Floats
    ) -> tuple[np.ndarray, np.ndarray]:
        """Give the corners that are found again round a sideways shift, and where."""
        start, back = self._corners, np.roll(after, -shift_px, axis=1) if shift_px else after
        end, found, mismatch = cv2.calcOpticalFlowPyrLK(
            before, back, start, start.copy(), winSize=(9, 9), maxLevel=3
        )
        end = (end + np.array([shift_px, 0])).astype(np.float32)
        if self._camera.ring.wraps:
            end[:, 0] %= self._size[0]
        kept = (found.ravel() == 1) & (mismatch.ravel() < _MISMATCH) & self._clear(end, boxes)
        return start[kept], end[kept]

    def _reduced(self, grey: Image) -> Image:
        return np.asarray(cv2.resize(grey, self._size, interpolation=cv2.INTER_LINEAR), np.uint8)

    def _find(self, grey: Image, boxes: Floats) -> np.ndarray:
        """Search the floor apart from the rest, since its corners are faint."""
        points = []
        for mask in (self._floor, 1 - self._floor):
            found = cv2.goodFeaturesToTrack(grey, 2 * _CORNERS, 0.01, 12, mask=mask)
            corners = np.empty((0, 2), np.float32) if found is None else found.reshape(-1, 2)
            points.append(corners[self._clear(corners, boxes)][:_CORNERS])
        return np.concatenate(points)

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
        """Take the turn and the course from all points, and the distance from the floor's."""
        bearing, slope = start
        flow = np.array([(end[0] - bearing + np.pi) % math.tau - np.pi, end[1] - slope])
        # Travel moves each point along a known line, by an amount that depends on its range.
        off_course = bearing - _COURSES_RAD[:, None]
        lines = np.array([np.sin(off_course), slope * np.cos(off_course)])
        reach = np.hypot(*lines) + 1e-6
        lines /= reach
        turn, best = _turn(flow, lines)

        ground = slope < _GROUND_SLOPE
        if ground.sum() < _FEWEST_ON_GROUND:
            return Pose(0.0, 0.0, turn)
        along = (flow[0] + turn) * lines[0, best] + flow[1] * lines[1, best]
        height_m = self._camera.height_m or _USUAL_HEIGHT_M
        travels = (along / reach[best] * height_m / np.maximum(-slope, 1e-6))[ground]
        # Reflections in the floor seem to travel too little, and the walls too much.
        sign = np.sign(np.median(travels))
        travel_m = float(sign * np.quantile(sign * travels, _FLOOR_QUANTILE))
        course = float(_COURSES_RAD[best])
        return Pose(travel_m * math.cos(course), travel_m * math.sin(course), turn)


def _shift_px(before: Image, after: Image) -> int:
    """Find a turn that is too quick for flow, by phase correlation along the rows."""
    first, second = (np.fft.rfft(each[::2].astype(np.float32)) for each in (before, after))
    cross, width = (second * first.conj()).sum(axis=0), before.shape[1]
    peak = np.fft.irfft(cross / (np.abs(cross) + 1e-9), width).argmax()
    return round(math.remainder(peak, width))


def _turn(flow: Floats, lines: Floats) -> tuple[float, int]:
    """Find the turn, and the course, that leave the least flow across the lines of travel."""
    gain = lines[1]
    across = flow[1] * lines[0] - flow[0] * gain
    turns = np.full((len(gain), 1), -np.median(flow[0]))
    for _ in range(4):
        weighted = gain / (1 + ((across - gain * turns) / _NOISE_RAD) ** 2)
        turns = ((weighted * across).sum(1) / ((weighted * gain).sum(1) + 1e-12))[:, None]
    best = int(np.log1p(((across - gain * turns) / _NOISE_RAD) ** 2).sum(1).argmin())
    return float(turns[best, 0]), best
