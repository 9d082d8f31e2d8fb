"""Range from a simulated lidar."""

import math

import numpy as np
import pytest
from support.rooms import AT_REST, JRDB, RING, box_at, polar

from benchmarks.lidars import Pillar, sweep
from ormot_ros.geometry import lidar, ranging
from ormot_ros.geometry.camera import Camera
from ormot_ros.geometry.trajectory import Trajectory

CAMERA = Camera(JRDB, RING)
PLANE = {"rings_deg": [0]}


def measured(points, *boxes):
    seen = map(CAMERA.angular_box, boxes)
    ranges = lidar.ranges(points, [(each, ranging.estimate(each, 1.02)) for each in seen], 1.02)
    return [each and each.metres for each in ranges]


def misjudged(x_m, y_m, share=1.15):
    """Give the box that someone would have who stood farther off."""
    return box_at(share * x_m, share * y_m, breadth_m=0.55 * share)


@pytest.mark.parametrize("lidar_kind", [{}, PLANE], ids=["cloud", "scan"])
@pytest.mark.parametrize(("bearing_deg", "range_m"), [(0, 2), (100, 5), (180, 3), (-179, 7)])
def test_it_corrects_the_camera(bearing_deg, range_m, lidar_kind):
    at = polar(bearing_deg, range_m)
    points = sweep(Pillar(*at), **lidar_kind)
    assert measured(points, misjudged(*at)) == [pytest.approx(range_m, abs=0.08)]


@pytest.mark.parametrize("lidar_kind", [{}, PLANE], ids=["cloud", "scan"])
def test_someone_half_behind_another_has_their_own_range(lidar_kind):
    near, far = (3.0, 0.0), (3.9, 0.25)
    points = sweep(Pillar(*near), Pillar(*far), **lidar_kind)
    assert measured(points, box_at(*far), box_at(*near)) == pytest.approx([3.9, 3.0], abs=0.1)


def test_someone_wholly_behind_another_has_none():
    points = sweep(Pillar(3, 0), Pillar(3.8, 0))
    assert measured(points, box_at(3.8, 0), box_at(3, 0)) == [None, pytest.approx(3, abs=0.1)]


def test_a_table_in_front_is_passed_over():
    room = Pillar(4, 0), Pillar(3.4, 0, radius_m=0.3, top_m=0.8)
    assert measured(sweep(*room), box_at(4, 0)) == [pytest.approx(4, abs=0.1)]


def test_a_low_scan_that_sees_only_a_counter_gives_no_range():
    low = sweep(Pillar(4, 0), Pillar(3.9, 0, radius_m=0.6, top_m=0.9), height_m=0.3, **PLANE)
    assert measured(low - np.float32([0, 0, 0.72]), box_at(4, 0)) == [None]


@pytest.mark.parametrize("points", [sweep(), np.empty((0, 3), np.float32), np.nan * sweep()])
def test_a_wall_or_nothing_is_not_a_person(points):
    assert measured(points, box_at(8, 0)) == [None]


def test_a_walker_keeps_the_range_and_the_speed_while_the_lidar_misses_them_now_and_then():
    trajectory = Trajectory(CAMERA)
    for frame in range(40):
        at = 6 - frame / 15, 1.0
        box = misjudged(*at)
        seen = CAMERA.angular_box(box)
        [by_lidar] = lidar.ranges(sweep(Pillar(*at)), [(seen, ranging.estimate(seen, 1.02))], 1.02)
        trajectory.append(frame / 15, box, AT_REST, None if frame % 5 == 4 else by_lidar)
        where = trajectory.location()
        assert where.range_m == pytest.approx(math.hypot(*at), abs=0.15)
        assert frame % 5 == 4 or where.range_sigma_m < 0.1
    assert where.velocity_m_s == pytest.approx((-1, 0), abs=0.15)
