import math

import cv2
import numpy as np
import pytest
from support.footage import pedestrian_frames
from support.rooms import AT_REST, JRDB, RING, room

from ormot_ros.frame import Pose
from ormot_ros.geometry.camera import Camera
from ormot_ros.geometry.egomotion import EgoMotion
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.settings.camera import CameraSettings

NOBODY = as_boxes([])
BLANK = np.zeros((240, 1880), np.uint8)


def poses(images, odometry=None, camera=None, boxes=NOBODY):
    motion = EgoMotion(camera or Camera(JRDB, RING))
    pairs = zip(images, odometry or [None] * len(images), strict=True)
    return [motion.update(i / 15, image, boxes, pose) for i, (image, pose) in enumerate(pairs)]


def assert_near(pose, expected):
    assert (pose.x_m, pose.y_m) == pytest.approx((expected.x_m, expected.y_m), abs=0.08)
    assert pose.yaw_rad == pytest.approx(expected.yaw_rad, abs=math.radians(1))


@pytest.mark.parametrize(
    "step", [(0.06, 0, 0), (-0.04, 0, 0), (0, 0.04, 0), (0, 0, 0.05), (0.05, 0, -0.02)]
)
def test_turn_and_travel_from_the_background(step):
    path = [Pose(*(i * v for v in step)) for i in range(12)]
    assert_near(poses([room(pose) for pose in path])[-1], path[-1])


def test_a_fixed_camera_stays_put_while_people_walk():
    images = [cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) for frame in pedestrian_frames(0, 60)]
    camera = Camera(CameraSettings(), Ring.of(images[0]))
    assert set(poses(images, camera=camera)) == {AT_REST}


def test_people_who_fill_most_of_the_view_are_not_background():
    still = room(AT_REST)
    images = [np.hstack([np.roll(still, 4 * i, 1)[:, :1100], still[:, 1100:]]) for i in range(6)]
    assert poses(images)[-1] != AT_REST
    crowd = as_boxes([[x, 0, x + 200, 480] for x in range(0, 2200, 200)])
    assert poses(images, boxes=crowd)[-1] == AT_REST


def test_odometry_that_starts_and_stops_makes_no_jump():
    path = [Pose(0.05 * i, 0.0, 0.0) for i in range(12)]
    # Odometry has its own origin, and faces another way.
    odometry = [
        Pose(40.0, 7 + p.x_m, math.pi / 2) if 4 <= i < 8 else None for i, p in enumerate(path)
    ]
    for pose, expected in zip(poses([room(p) for p in path], odometry), path, strict=True):
        assert_near(pose, expected)


@pytest.mark.parametrize("fault", [Pose(90.0, 0.0, 2.0), Pose(math.nan, 0.0, 0.0)])
def test_faulty_odometry_is_not_motion(fault):
    odometry = [Pose(1.0, 0.0, 0.0), Pose(1.1, 0.0, 0.0), fault]
    assert_near(poses([BLANK] * 3, odometry)[-1], Pose(0.1, 0.0, 0.0))


@pytest.mark.parametrize("image", [BLANK, np.zeros((1, 2), np.uint8)], ids=["blank", "tiny"])
def test_nothing_to_see_is_no_motion(image):
    camera = Camera(JRDB, Ring.of(image))
    assert poses([image] * 3, camera=camera)[-1] == AT_REST
