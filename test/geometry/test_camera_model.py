import math
from dataclasses import replace

import pytest
from support.rooms import AT_REST, JRDB, RING, box_at, polar, walk

from ormot_ros.geometry.camera import Camera, wrapped
from ormot_ros.geometry.ring import Ring
from ormot_ros.geometry.trajectory import Trajectory
from ormot_ros.settings.camera import CameraSettings


def locate(box, settings=JRDB, ring=RING):
    trajectory = Trajectory(Camera(settings, ring))
    trajectory.append(0.0, box, AT_REST)
    return trajectory.location()


@pytest.mark.parametrize("bearing_deg", [0, 45, 90, -90, 179, -179, 180])
@pytest.mark.parametrize("settings", [JRDB, CameraSettings()])
def test_bearing_is_anticlockwise_from_the_middle(settings, bearing_deg):
    location = locate(box_at(*polar(bearing_deg, 3)), settings)
    assert wrapped(location.bearing_rad - math.radians(bearing_deg)) == pytest.approx(0, abs=1e-6)


def test_the_forward_column_turns_every_bearing():
    camera = Camera(CameraSettings(forward_column=0.25), RING)
    assert camera.bearing_rad(940) == pytest.approx(0)
    assert camera.bearing_rad(1880) == pytest.approx(-math.pi / 2)


@pytest.mark.parametrize("range_m", [2.2, 4, 8, 15])
def test_range_and_height_of_someone_in_full_view(range_m):
    location = locate(box_at(*polar(30, range_m)))
    assert location.range_m == pytest.approx(range_m, rel=0.01)
    assert location.height_m == pytest.approx(1.75, abs=0.02)


def test_resolution_changes_nothing():
    box = box_at(3, 1)
    small = locate(tuple(v / 4 for v in box), ring=Ring(940, 120))
    assert small.range_m == pytest.approx(locate(box).range_m)
    assert small.bearing_rad == pytest.approx(locate(box).bearing_rad)


def test_a_child_is_placed_by_the_feet():
    location = locate(box_at(3, 0, stature_m=1.1, breadth_m=0.35))
    assert location.range_m == pytest.approx(3, rel=0.06)
    assert location.height_m == pytest.approx(1.1, abs=0.05)


@pytest.mark.parametrize("hidden_share", [0.4, 0.55, 0.7])
def test_feet_behind_a_counter(hidden_share):
    x1, y1, x2, y2 = box_at(4, 0)
    location = locate((x1, y1, x2, y2 - hidden_share * (y2 - y1)))
    assert location.range_m == pytest.approx(4, rel=0.2)
    assert location.range_sigma_m > locate((x1, y1, x2, y2)).range_sigma_m


def test_someone_on_a_balcony_is_placed_by_size():
    x1, y1, x2, y2 = box_at(10, 0)
    assert locate((x1, y1 - 120, x2, y2 - 120)).range_m == pytest.approx(10, rel=0.02)


@pytest.mark.parametrize("range_m", [0.7, 1.2, 1.7])
def test_someone_too_near_to_fit_in_the_image(range_m):
    location = locate(box_at(range_m, 0))
    assert abs(location.range_m - range_m) < 0.6
    assert location.range_m < 1.85


def test_equirectangular():
    ring, settings = Ring(3840, 1920), CameraSettings("equirectangular", height_m=1.4)
    per_rad = 3840 / math.tau
    top, bottom = (960 - per_rad * math.atan((z - 1.4) / 1.5) for z in (1.75, 0))
    half = per_rad * math.asin(0.25 / 1.5)
    location = locate((960 - half, top, 960 + half, bottom), settings, ring)
    assert (location.bearing_rad, location.range_m) == pytest.approx((math.pi / 2, 1.5), rel=0.01)


def test_flat():
    ring, settings = Ring(800, 600, wraps=False), CameraSettings("flat", 1.0, flat_fov_deg=90)
    left, right = (400 - 400 * y / 4 for y in (2.25, 1.75))
    location = locate((left, 300 - 400 * 0.75 / 4, right, 300 + 400 / 4), settings, ring)
    expected = math.atan2(2, 4), math.hypot(4, 2)
    assert (location.bearing_rad, location.range_m) == pytest.approx(expected, rel=0.01)


def test_no_height_gives_no_metres():
    location = walk((5, 0), (3, 0), settings=replace(JRDB, height_m=0.0)).location()
    metres = location.range_m, location.range_sigma_m, location.height_m, location.velocity_m_s
    assert metres == (None,) * 4


@pytest.mark.parametrize("projection", ["cylindrical", "equirectangular", "flat"])
@pytest.mark.parametrize("fov_deg", [0.0, 180.0])
@pytest.mark.parametrize("height_m", [1.0, 1.75, 50.0])
def test_degenerate_boxes_stay_finite(projection, fov_deg, height_m):
    settings = CameraSettings(projection, height_m, vertical_fov_deg=fov_deg)
    trajectory = Trajectory(Camera(settings, RING))
    boxes = [(0, 0, 3760, 480), (5, 240, 5, 240), (9, 0, 9, 0), (9, 480, 20, 480), (1, 9, 50, 240)]
    for second, box in enumerate(boxes * 2):
        trajectory.append(second / 2, box, AT_REST)
        at = trajectory.location()
        assert math.isfinite(at.range_m + at.range_sigma_m + sum(at.velocity_m_s or ()))
        assert at.range_m > 0
