"""Where JRDB's two Velodynes are, from the calibration in its toolkit."""

import math
from dataclasses import replace

import numpy as np

from ormot_ros.io.records import Sweep

PANORAMA = "ros_indigosdk_node/stitched_image0/compressed"
FRAME = "occam"
_HEIGHTS_AND_YAWS = {
    "upper_velodyne/velodyne_points": (0.33529, 0.085),
    "lower_velodyne/velodyne_points": (-0.13511, 0.0),
}


def in_camera_frame(sweep: Sweep) -> Sweep:
    """Give a sweep from one of those topics in the panorama's frame, and any other as it is."""
    if sweep.topic not in _HEIGHTS_AND_YAWS:
        return sweep
    z_m, yaw_rad = _HEIGHTS_AND_YAWS[sweep.topic]
    cos, sin = math.cos(yaw_rad), math.sin(yaw_rad)
    matrix = np.array([[cos, -sin, 0, 0], [sin, cos, 0, 0], [0, 0, 1, z_m], [0, 0, 0, 1]])
    return replace(sweep, frame_id=FRAME, points=sweep.moved(matrix))
