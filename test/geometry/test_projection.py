"""Cameras as they come, through the real engine."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.footage import pedestrian_frames
from support.painted import Block, paint

from benchmarks.lenses import through_two_lenses
from ormot_ros import Follow, OrmotError, Tracker
from ormot_ros.frame import Frame, Mounting
from ormot_ros.geometry.fisheye import Unwrapper
from ormot_ros.geometry.projection import ProjectionFinder, projection_of
from ormot_ros.io.tracks import rows
from ormot_ros.settings.camera import CameraSettings

WALL = (100, 110, 120)
pytestmark = pytest.mark.usefixtures("painted_models")


@pytest.fixture(scope="module")
def rolled():
    return np.roll(pedestrian_frames(0, 1)[0], 384, axis=1)


def unrolled(image):
    return np.roll(image, image.shape[1] // 2, axis=1)


def on_sphere(*people):
    return cv2.copyMakeBorder(paint(*people), 150, 150, 0, 0, cv2.BORDER_CONSTANT, value=WALL)


def tracked(image, wanted="all people", **settings):
    changes = {f"camera.{name}": value for name, value in settings.items()}
    return Tracker(wanted, profile="cpu", settings=changes).update(image, 0.0)


@pytest.mark.parametrize(
    ("size", "joined", "apart"),
    [
        ((768, 576), "cylindrical", "flat"),
        ((1920, 1080), "cylindrical", "flat"),
        ((1024, 512), "equirectangular", "flat"),
        ((1500, 300), "cylindrical", "unknown"),
        ((3760, 480), "cylindrical", "cylindrical"),
    ],
)
def test_the_shape_and_the_sides_tell_the_projection(rolled, size, joined, apart):
    assert projection_of(cv2.resize(rolled, size)) == joined
    assert projection_of(cv2.resize(unrolled(rolled), size)) == apart


def test_two_circles_are_a_dual_fisheye_and_a_dark_sky_is_not(rolled):
    sphere = cv2.resize(rolled, (1200, 600))
    assert projection_of(through_two_lenses(sphere)) == "dual_fisheye"
    sphere[:200] = sphere[400:] = 0
    assert projection_of(sphere) == "equirectangular"


def test_one_odd_frame_changes_nothing_and_a_wrong_start_heals(rolled):
    finder, told = ProjectionFinder(), []
    images = [0 * rolled, unrolled(rolled), *[rolled] * 8, unrolled(rolled), 0 * rolled]
    for second, image in enumerate(images):
        finder.see(image, second)
        told.append(finder.projection)
    assert told[:3] == ["unknown", "flat", "flat"]
    assert told[-4:] == ["cylindrical"] * 4


def test_where_the_picture_cannot_tell_people_are_tracked_and_no_direction_is_claimed(caplog):
    image = paint(Block(10, "red"))[:, :320]
    result = tracked(image, ["all people", "people on the left", "people behind"], height_m=1)
    assert [len(answer.referred) for answer in result.answers] == [1, 0, 0]
    assert math.isnan(result.people[0].location.bearing_rad)
    assert "bearing" not in rows(result)[0].json()
    assert "set camera.projection" in caplog.text


def test_nobody_is_behind_an_ordinary_camera():
    image = paint(Block(10, "red"))[:, :320].copy()
    image[::4, -10:] = image[0, 0] + 60
    result = tracked(image, "people behind the robot")
    assert (result.setup.projection, result.referred) == ("flat", ())
    assert math.degrees(result.people[0].location.bearing_rad) == pytest.approx(30, abs=1)


@pytest.mark.parametrize("column", [100, 230, 480, 800])
@pytest.mark.parametrize("lens", [{}, {"fov_deg": 210, "roll_deg": 90}])
def test_a_dual_fisheye_gives_the_bearings_of_its_sphere(column, lens):
    image = through_two_lenses(on_sphere(Block(column, "red")), **lens)
    result = tracked(image, **{f"lens_{name}": value for name, value in lens.items()})
    [person] = result.people
    assert person.location.bearing_rad == pytest.approx((480 - column) * math.tau / 1000, abs=0.01)
    assert result.setup.unwrapped.shape == (366, 1200, 3)


def test_unwrapping_keeps_up_and_down():
    panorama = Unwrapper(CameraSettings(), 1200, 600)(
        through_two_lenses(on_sphere(Block(700, "red")))
    )
    assert tuple(panorama[150, 865]) == (30, 30, 220)


@pytest.mark.parametrize("by_tf", [False, True])
def test_upside_down_the_directions_are_the_robots_and_the_boxes_the_cameras(by_tf):
    image = paint(Block(200, "red"), Block(600, "blue"))
    turned = cv2.flip(image[10:], -1)
    box = (760, 40, 800, 160)
    tracker = Tracker(Follow(box=box), profile="cpu", settings={"camera.upside_down": not by_tf})
    frame = replace(Frame(0, 0.0, turned), mounting=Mounting(is_upside_down=by_tf))
    [person] = tracker.step(frame).referred
    assert person.box == pytest.approx(box)
    assert person.location.bearing_rad == pytest.approx(280 * math.tau / 1000)


@pytest.mark.parametrize("mask", ["0,0,0.1,1", "0.5,0,0.55,0.1; 0.95,0.1,0.08,0.9"])
def test_a_masked_operator_is_never_the_nearest_person(mask):
    image = paint(Block(5, "red", 190), Block(600, "blue"))
    assert [p.box[0] for p in tracked(image, "the nearest person").referred] == [5]
    assert [p.box[0] for p in tracked(image, "the nearest person", mask=mask).referred] == [600]


@pytest.mark.parametrize("mask", ["10,20,300,400", "0,0,1", "mask.png", "0,0.5,1,0.2", "nan,0,1,1"])
def test_a_bad_mask_is_refused(mask):
    with pytest.raises(OrmotError, match=r"camera\.mask takes"):
        Tracker(profile="cpu", settings={"camera.mask": mask})
