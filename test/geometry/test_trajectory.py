import math

import pytest
from support.rooms import AT_REST, JRDB, RING, box_at, walk

from ormot_ros.frame import Pose
from ormot_ros.geometry.camera import Camera
from ormot_ros.geometry.events import Event
from ormot_ros.geometry.trajectory import Trajectory


def speed(trajectory):
    return math.hypot(*trajectory.now.velocity_m_s)


def driving(stamp_s):
    return Pose(0.8 * stamp_s, 0.0, 0.5 * stamp_s)


@pytest.mark.parametrize("velocity", [(-1.2, 0), (0, 1.2), (0.8, -0.8)])
def test_velocity_from_boxes_that_jitter(velocity):
    end = 5 + 2 * velocity[0], 1 + 2 * velocity[1]
    measured = walk((5, 1), end, jitter_px=1.5).location().velocity_m_s
    assert measured == pytest.approx(velocity, abs=0.25)


def test_jitter_is_not_motion():
    trajectory = walk((5, 1), each_s=30, jitter_px=3)
    speeds = [math.hypot(*m.velocity_m_s) for m in list(trajectory.history)[3:]]
    assert max(speeds) < 0.3
    assert not trajectory.now.events_s


def test_the_robots_motion_is_not_the_persons():
    assert speed(walk((5, 2), robot=driving)) < 0.05


def test_velocity_is_along_the_cameras_axes():
    turned = walk((3, 2), (5, 2), robot=lambda _: Pose(0.0, 0.0, math.pi / 2))
    assert turned.location().velocity_m_s == pytest.approx((0, -1), abs=0.05)


@pytest.mark.parametrize("edge", [1, 3], ids=["sitting down", "legs hidden"])
def test_one_edge_moving_is_not_motion(edge):
    trajectory, box = Trajectory(Camera(JRDB, RING)), list(box_at(4, 0))
    for frame in range(20):
        trajectory.append(frame / 15, tuple(box), AT_REST)
        box[edge] += 2.5 if edge == 1 else -2.5
    assert speed(trajectory) < 0.1


def test_velocity_is_unknown_at_first_and_after_a_long_gap():
    trajectory = Trajectory(Camera(JRDB, RING))
    known = []
    for stamp_s in (0.0, 0.1, 1.0, 20.0):
        trajectory.append(stamp_s, box_at(4, 0), AT_REST)
        known.append(trajectory.location().velocity_m_s is not None)
    assert known == [False, False, True, False]
    assert trajectory.now.events_s == {Event.RETURNED: 20.0}


def test_the_seam_is_crossed_in_either_direction():
    leftward, rightward = walk((-3, 1), (-3, -1)), walk((-3, -1), (-3, 1))
    assert {Event.OUT_LEFT, Event.OUT_RIGHT} & set(leftward.now.events_s) == {Event.OUT_LEFT}
    assert {Event.OUT_LEFT, Event.OUT_RIGHT} & set(rightward.now.events_s) == {Event.OUT_RIGHT}
    assert speed(leftward) == pytest.approx(1, abs=0.05)


def test_standing_on_the_seam_is_not_crossing_it():
    assert not walk((-3, 0), each_s=10, jitter_px=4).now.events_s


@pytest.mark.parametrize(
    ("points", "passed"),
    [
        ([(3, 1.5), (-3, 1.5)], True),
        ([(3, 7), (-3, 7)], False),
        ([(7, 0), (2.5, 0), (7, 0)], False),
    ],
    ids=["beside", "far off", "turning back"],
)
def test_passing(points, passed):
    assert (Event.PASSED in walk(*points, each_s=4).now.events_s) == passed


def test_only_a_newcomer_who_walks_has_entered():
    assert Event.ENTERED in walk((5, 0), (3, 0)).now.events_s
    assert Event.ENTERED not in walk((5, 0), (3, 0), newcomer=False).now.events_s
    assert Event.ENTERED not in walk((5, 0), (5, 0), (3, 0), each_s=3).now.events_s


def test_memory_is_bounded_and_keeps_events():
    trajectory = walk((-3, 1), (-3, -1), *[(-3, -1)] * 80)
    assert trajectory.now.stamp_s - trajectory.history[0].stamp_s < 70
    assert Event.OUT_LEFT in trajectory.now.events_s
