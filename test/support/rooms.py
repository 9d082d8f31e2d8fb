"""People and rooms with known positions, drawn as JRDB's camera would see them."""

import math

import cv2
import numpy as np

from ormot_ros.frame import Pose
from ormot_ros.geometry.camera import Camera
from ormot_ros.geometry.ring import Ring
from ormot_ros.geometry.trajectory import Trajectory
from ormot_ros.settings import profiles

RING = Ring(3760, 480)
JRDB = profiles.load("cpu", files=["jrdb"]).camera
AT_REST = Pose(0.0, 0.0, 0.0)
RATE_HZ = 15
_FOCAL, _HORIZON, _HEIGHT_M = 485.78, 210, 1.02
_NOISE = cv2.GaussianBlur(np.random.default_rng(0).random((512, 512), np.float32), (0, 0), 2.5)
_TEXTURE = cv2.normalize(_NOISE, None, 0, 255, cv2.NORM_MINMAX).astype(np.uint8)


def box_at(x_m, y_m, pose=AT_REST, *, stature_m=1.75, breadth_m=0.55):
    range_m = math.hypot(x_m - pose.x_m, y_m - pose.y_m)
    bearing = math.atan2(y_m - pose.y_m, x_m - pose.x_m) - pose.yaw_rad
    u = 1880 - bearing * 3760 / math.tau
    half = math.asin(min(breadth_m / 2 / range_m, 1)) * 3760 / math.tau
    top, bottom = (_HORIZON - _FOCAL * (z - _HEIGHT_M) / range_m for z in (stature_m, 0))
    return tuple(RING.normalise([u - half, top, u + half, bottom])[0].tolist())


def polar(bearing_deg, range_m):
    angle = math.radians(bearing_deg)
    return range_m * math.cos(angle), range_m * math.sin(angle)


def walk(*points, each_s=2.0, settings=JRDB, robot=lambda _: AT_REST, jitter_px=0, **options):
    """Give the trajectory of someone who goes through points, taking `each_s` for each leg."""
    points = points if len(points) > 1 else points * 2
    trajectory = Trajectory(Camera(settings, RING), **options)
    random = np.random.default_rng(1)
    for frame in range(round(each_s * (len(points) - 1) * RATE_HZ) + 1):
        stamp_s = frame / RATE_HZ
        x, y = (
            np.interp(stamp_s / each_s, range(len(points)), v) for v in zip(*points, strict=True)
        )
        box = RING.normalise(box_at(x, y, robot(stamp_s)) + random.normal(0, jitter_px, 4))
        trajectory.append(stamp_s, tuple(box[0].tolist()), robot(stamp_s))
    return trajectory


def room(pose, *, radius_m=6.0):
    """Draw a round room with a patterned floor and wall, in grey at half size."""
    u, v = np.meshgrid(np.arange(1.0, 3760, 2), np.arange(1.0, 480, 2))
    angle = (1880 - u) * math.tau / 3760 + pose.yaw_rad
    dx, dy, slope = np.cos(angle), np.sin(angle), (_HORIZON - v) / _FOCAL
    along = pose.x_m * dx + pose.y_m * dy
    to_wall = np.sqrt(along**2 + radius_m**2 - pose.x_m**2 - pose.y_m**2) - along
    to_floor = _HEIGHT_M / np.maximum(-slope, 1e-6)
    reach = np.minimum(to_wall, to_floor)
    x, y = pose.x_m + reach * dx, pose.y_m + reach * dy
    floor = to_floor < to_wall
    across = np.where(floor, x, np.arctan2(y, x) * radius_m)
    up = np.where(floor, y, reach * slope)
    maps = [np.float32(30 * metres) for metres in (across, up)]
    return cv2.remap(_TEXTURE, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
