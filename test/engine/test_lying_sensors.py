"""People who stand in a room, seen by a robot whose picture and odometry disagree."""

import math

import cv2
import numpy as np
import pytest
from support.rooms import JRDB, RING, box_at, room

from ormot_ros.engine.locator import Locator
from ormot_ros.frame import Frame, Mounting, Pose
from ormot_ros.geometry.body import WALKING_M_S
from ormot_ros.geometry.ring import as_boxes
from ormot_ros.geometry.trajectory import Trajectory
from ormot_ros.identity.identity import Identity
from ormot_ros.tracking.track import Track

PLACE = 2.0, 3.0
STILL = room(Pose(0.0, 0.0, 0.0))


def turning(rate_rad_s, speed_m_s=0.0):
    return lambda s: Pose(speed_m_s * s, 0.0, rate_rad_s * min(max(s - 0.6, 0), 2))


def watch(picture, odometry, rate_hz, seconds=4.4):
    """Give the locations of someone who stands still, and the warnings."""
    locator, locations, warnings = Locator(JRDB, RING), [], set()
    person = Identity(Track(1, as_boxes([]), 0.0), Trajectory(locator.camera))
    for index, stamp_s in enumerate(np.arange(0, seconds, 1 / rate_hz).tolist()):
        seen, told = picture(stamp_s), odometry(stamp_s)
        roll = np.float32([[1, 0, seen.yaw_rad * 1880 / math.tau], [0, 1, 0]])
        still = room(seen._replace(yaw_rad=0)) if seen.x_m else STILL
        grey = cv2.warpAffine(still, roll, (1880, 240), borderMode=cv2.BORDER_WRAP)
        frame = Frame(index, stamp_s, grey, told, mounting=Mounting("odom", told or seen))
        locator.move(frame, grey, as_boxes([]))
        person.track.box = np.array(box_at(*PLACE, seen))
        locations.append(locator.locate(frame, [person])[0].location)
        warnings.add(locator.warning)
    return locations, " ".join(warnings - {None})


def assert_stands(locations):
    assert max(math.hypot(*each.velocity_m_s or (0, 0)) for each in locations) < WALKING_M_S
    assert max(math.dist(each.position_m, PLACE) for each in locations) < 0.3


@pytest.mark.parametrize(("rate_rad_s", "rate_hz"), [(0.6, 5), (-1.5, 5), (1.0, 15)])
@pytest.mark.parametrize("late_s", [0, 0.3])
def test_late_images(rate_rad_s, rate_hz, late_s):
    odometry = turning(rate_rad_s)
    locations, warnings = watch(lambda s: odometry(s - late_s), odometry, rate_hz)
    assert_stands(locations)
    assert "late" in warnings if late_s else not warnings


@pytest.mark.parametrize("speed_m_s", [0, 0.3])
def test_under_direction_lock_the_bearing_is_still_the_robots(speed_m_s):
    locations, warnings = watch(turning(0, speed_m_s), turning(0.8, speed_m_s), 5)
    assert_stands(locations)
    assert "direction lock" in warnings
    ahead_m = PLACE[0] - 4.2 * speed_m_s
    assert locations[-1].bearing_rad == pytest.approx(math.atan2(PLACE[1], ahead_m) - 1.6, abs=0.05)


def test_without_odometry_a_quick_turn_is_seen():
    assert_stands(watch(turning(2.0), lambda _: None, 5)[0])


def test_a_standstill_is_measured_and_a_blank_picture_is_not():
    for grey, turn_px in ((STILL, 0), (0 * STILL, None)):
        locator = Locator(JRDB, RING)
        turns = [locator.move(Frame(i, i / 15, grey), grey, as_boxes([])) for i in range(3)]
        assert turns == [None, turn_px, turn_px]
