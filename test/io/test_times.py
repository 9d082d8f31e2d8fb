import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ormot_ros.io.records import OdometryRecord
from ormot_ros.io.rig import Rig
from ormot_ros.io.stamps import Stamps
from ormot_ros.settings.camera import CameraSettings


def mended(stamps_s):
    stamps = Stamps()
    return [stamps.mend(stamp_s, 500 + index / 10) for index, stamp_s in enumerate(stamps_s)]


@pytest.mark.parametrize(
    ("given_s", "expected_s"),
    [
        ([0, 0.25, 0.5], [0, 0.25, 0.5]),
        ([0, 0, 0], [0, 0.1, 0.2]),
        ([7, 0, 7.2], [7, 7.1, 7.2]),
        ([7, 7, 7.2, 7.2, 7.4], [7, 7.1, 7.2, 7.3, 7.4]),
        ([7, 7, 7, 7.1, 7.3], [7, 7.1, 7.2, 7.3, 7.5]),
        ([7, 7.1, 900], [7, 7.1, 900]),
        ([7, 7.1, 7.2, 7, 7.1], [7, 7.1, 7.2, 7, 7.1]),
    ],
    ids=["sound", "zero", "one zero", "repeated", "paused", "jump", "loop"],
)
def test_stamps_are_mended(given_s, expected_s):
    assert mended(given_s) == pytest.approx(expected_s)


@settings(derandomize=True)
@given(st.lists(st.tuples(st.sampled_from([0, 0.01, 0.1, 9]), st.booleans(), st.floats(0, 1))))
def test_time_passes_unless_the_stamps_go_back(steps):
    stamps, stamp_s, arrival_s = Stamps(), 1.5e9, 0.0
    last_s = stamps.mend(stamp_s, arrival_s)
    for step_s, zero, wait_s in steps:
        stamp_s, arrival_s = stamp_s + step_s, arrival_s + wait_s
        before_s, last_s = last_s, stamps.mend(0 if zero else stamp_s, arrival_s)
        assert last_s > before_s


def history(*samples):
    poses, still = Rig(CameraSettings()), (0, 0, 0)
    for stamp_s, x_m, yaw_rad in samples:
        turn = (0, 0, math.sin(yaw_rad / 2), math.cos(yaw_rad / 2))
        poses.add(OdometryRecord(stamp_s, stamp_s, "odom", "base", (x_m, 0, 0), turn, still, still))
    return lambda stamp_s: poses.place("camera", stamp_s).pose


def test_a_pose_is_interpolated_the_short_way_round():
    pose = history((1.0, 0, 3.0), (1.2, 2, -3.0))(1.05)
    assert (pose.x_m, pose.yaw_rad) == pytest.approx((0.5, 3 + (math.tau - 6) / 4))


def test_a_frame_newer_than_the_odometry_carries_the_motion_on():
    assert history((1.0, 0, 0), (1.1, 1, 0))(1.15).x_m == pytest.approx(1.5)


@pytest.mark.parametrize("stamp_s", [0.2, 3.0, 6.0])
def test_there_is_no_pose_far_from_any_odometry(stamp_s):
    assert history()(stamp_s) is None
    assert history((1, 0, 0), (5, 1, 0))(stamp_s) is None


def test_odometry_that_loops_repeats_or_is_not_a_number_leaves_the_latest_sound_pose():
    poses = history((5, 9, 0), (1, 1, 0), (1, 2, 0), (1.1, math.nan, 0))
    assert poses(1.1).x_m == 2
    assert poses(5) is None
