"""The points in a PointCloud2 or a LaserScan, live or recorded."""

import math
from typing import Any

import numpy as np

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Points

TYPES = ("sensor_msgs/msg/PointCloud2", "sensor_msgs/msg/LaserScan")
_FLOATS = {7: "f4", 8: "f8"}
_MOST_POINTS = 40_000


def points_in(message: Any) -> Points:
    """Give three rows, of x, y and z, for the returns. A dense cloud is thinned."""
    points = _scan(message) if hasattr(message, "ranges") else _cloud(message)
    return np.asarray(points.compress(np.isfinite(points).all(axis=0), axis=1), np.float32)


def _scan(scan: Any) -> Points:
    metres = np.asarray(scan.ranges, np.float32)
    rows = np.flatnonzero((metres >= scan.range_min) & (metres < scan.range_max))
    angles = scan.angle_min + scan.angle_increment * rows
    return np.array(metres[rows] * [np.cos(angles), np.sin(angles), 0 * angles], np.float32)


def _cloud(cloud: Any) -> Points:
    fields = {each.name: each for each in cloud.fields if each.datatype in _FLOATS}
    if not fields.keys() >= set("xyz"):
        raise OrmotError("the point cloud has no x, y and z in floating point")
    order, shape = ">" if cloud.is_bigendian else "<", (cloud.height, cloud.width)
    strides = (
        max(cloud.row_step * (cloud.height > 1), cloud.width * cloud.point_step),
        cloud.point_step,
    )
    # An odd step takes every ring of a lidar in turn.
    step = math.ceil(math.prod(shape) / _MOST_POINTS) | 1
    if not math.prod(shape):
        return np.empty((3, 0), np.float32)
    try:
        axes: list[Points] = [
            np.ndarray(shape, order + _FLOATS[each.datatype], cloud.data, each.offset, strides)
            for each in map(fields.__getitem__, "xyz")
        ]
    except (TypeError, ValueError) as error:
        raise OrmotError("the point cloud is spoilt: its data is too short") from error
    return np.array([axis.reshape(-1)[::step] for axis in axes], np.float32)
