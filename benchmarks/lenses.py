"""A simulated dual fisheye."""

import math

import cv2
import numpy as np

from ormot_ros.frame import Image


def through_two_lenses(
    sphere: Image, side: int = 600, fov_deg: float = 195, roll_deg: float = 0
) -> Image:
    """Show an equirectangular picture through equidistant lenses, the front one first."""
    down, right = np.meshgrid(*[np.linspace(-1, 1, side)] * 2, indexing="ij")
    halves = []
    for facing in (1, -1):
        off_axis = np.hypot(down, right) * math.radians(fov_deg / 2)
        around = np.arctan2(down, right) - facing * math.radians(roll_deg)
        x, y = facing * np.cos(off_axis), -facing * np.sin(off_axis) * np.cos(around)
        u = (0.5 - np.arctan2(y, x) / math.tau) * sphere.shape[1] - 0.5
        v = (0.5 + np.arcsin(np.sin(off_axis) * np.sin(around)) / math.pi) * len(sphere) - 0.5
        columns, rows = np.array([u, v], np.float32)
        half = cv2.remap(sphere, columns, rows, cv2.INTER_NEAREST, None, cv2.BORDER_WRAP)
        halves.append(half * (np.hypot(down, right) <= 1)[..., None])
    return np.hstack(halves)
