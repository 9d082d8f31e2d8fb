"""TF, odometry and lidars in bags, through the real engine."""

import json
import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.bags import PANORAMA, START_S, Bag
from support.painted import Block, paint

from benchmarks.lidars import Pillar, sweep
from ormot_ros import OrmotError, Tracker
from ormot_ros.cli import main
from ormot_ros.io.clouds import points_in
from ormot_ros.io.records import Transform
from ormot_ros.io.sources import open_source
from ormot_ros.io.transforms import TransformBuffer

# The camera alone puts this person on the left, at 2.5 m.
IMAGE = paint(Block(230, "red"))
PERSON = Pillar(0.0, 2.7)
OPTICAL = Rotation.from_euler("ZYX", [-90, 0, -90], degrees=True)
pytestmark = pytest.mark.usefixtures("painted_models")


def turn(yaw_deg, roll_deg=0):
    return Rotation.from_euler("ZX", [yaw_deg, roll_deg], degrees=True)


def write(path, storage="mcap", *, facing=None, by_tf=True, lidar=None, clock_s=0.0):
    """The robot stands at (10, 5), facing along y. Its camera is 0.5 m ahead, and 1 m high."""
    image = IMAGE[::-1, ::-1] if facing and facing.apply([0, 0, 1])[2] < -0.5 else IMAGE
    with Bag(path, storage) as bag:
        mount = (facing or turn(0)).as_quat()
        bag.transform("/tf_static", START_S, "base_footprint", "base_link", (0, 0, 0.2))
        bag.transform("/tf_static", START_S, "base_link", "occam", (0.5, 0, 0.8), mount)
        bag.transform(
            "/tf_static", START_S, "/base_link", "/laser", (0.5, 0, 0.8), turn(30).as_quat()
        )
        bag.transform("/tf_static", START_S, "map", "odom", (100, 0, 0))
        for stamp_s in START_S + np.arange(1, 16) / 10:
            if by_tf:
                bag.transform(
                    "/tf", stamp_s, "odom", "base_footprint", (10, 5, 0), turn(90).as_quat()
                )
            else:
                bag.odometry("/odom", stamp_s, 10, 5, math.pi / 2)
            if lidar:
                bag.cloud("/points", stamp_s, lidar, turn(-30).apply(sweep(PERSON)))
            bag.compressed(
                "/pano", stamp_s + 0.02 + clock_s, image, format="png", time_s=stamp_s + 0.05
            )
    return path


def last(path, **settings):
    tracker = Tracker("all people", profile="cpu", settings=settings)
    return [tracker.step(frame) for frame in open_source(path).frames(tracker.settings.camera)][-1]


@pytest.mark.parametrize("storage", ["ros1", "mcap"])
@pytest.mark.parametrize("by_tf", [True, False], ids=["tf", "odometry"])
def test_tracks_jsonl_has_the_lidars_position_in_the_fixed_frame(tmp_path, storage, by_tf):
    bag = write(
        tmp_path / ("a.bag" if storage == "ros1" else "a"), storage, by_tf=by_tf, lidar="laser"
    )
    command = ["track", str(bag), "-d", "all people", "--profile", "cpu", "--out", str(tmp_path)]
    assert main(command) == 0
    row = json.loads((tmp_path / "tracks.jsonl").read_text().splitlines()[-1])
    assert row["fixed_frame"] == "odom"
    assert row["tracks"][0]["position_m"] == pytest.approx([7.3, 5.5], abs=0.1)


@pytest.mark.parametrize(
    ("facing", "direction"),
    [
        (OPTICAL, (-1, 0)),
        (turn(0, 180), (-1, 0)),
        (turn(90), (0, -1)),
        (turn(180) * OPTICAL, (1, 0)),
    ],
    ids=["optical", "upside down", "sideways", "optical and backwards"],
)
def test_the_mounting_comes_from_tf(tmp_path, facing, direction):
    result = last(write(tmp_path / "a", facing=facing))
    where = result.people[0].location
    assert (result.setup.height_m, result.setup.warnings) == (pytest.approx(1.0), ())
    expected = np.add((10, 5.5), np.multiply(direction, where.range_m))
    assert where.position_m == pytest.approx(expected, abs=0.02)


def test_a_setting_names_another_fixed_frame(tmp_path):
    bag = write(tmp_path / "a")
    assert last(bag, **{"camera.fixed_frame": "map"}).people[0].location.position_m[0] > 100
    setup = last(bag, **{"camera.fixed_frame": "earth"}).setup
    assert setup.fixed_frame == ""
    assert "TF does not join it to earth" in setup.warnings[0]


def test_another_clock_is_reported(tmp_path, caplog):
    result = last(write(tmp_path / "a", by_tf=False, lidar="laser", clock_s=-1000))
    assert result.setup.fixed_frame == ""
    assert caplog.text.count("on another clock") == 1
    assert "no sweep is stamped" in caplog.text


def test_a_lidar_that_tf_does_not_place_is_reported_and_unused(tmp_path):
    result = last(write(tmp_path / "a", lidar="nowhere"))
    assert result.people[0].location.range_m == pytest.approx(2.5, abs=0.05)
    assert "'nowhere'" in result.setup.warnings[0]


def test_jrdbs_velodynes_are_used_unasked(tmp_path):
    upper = turn(-math.degrees(0.085)).apply(sweep(PERSON) - [0, 0, 0.33529])
    with Bag(tmp_path / "a.bag") as bag:
        bag.cloud("upper_velodyne/velodyne_points", START_S, "upper_velodyne_frame", upper)
        bag.compressed(PANORAMA, START_S + 0.01, IMAGE, format="png")
    assert last(tmp_path / "a.bag").people[0].location.range_m == pytest.approx(2.7, abs=0.1)
    assert next(open_source(tmp_path / "a.bag", lidar_topics=[""]).frames()).points is None


def test_a_sweep_moves_with_the_robot_until_the_image(tmp_path):
    with Bag(tmp_path / "a.bag") as bag:
        bag.odometry("odom", START_S)
        bag.cloud("points", START_S, "occam", [[2, 0, 0]])
        bag.odometry("odom", START_S + 0.1, x_m=1, yaw_rad=math.pi / 2)
        bag.compressed("pano", START_S + 0.1, IMAGE, time_s=START_S + 0.11)
    [frame] = open_source(tmp_path / "a.bag").frames()
    assert frame.points[0] == pytest.approx([0, -1, 0], abs=1e-4)


def test_a_frame_may_change_its_parent_and_never_closes_a_loop():
    buffer = TransformBuffer()
    for parent, child, x_m in ["ab1", "bc2", "ca9", "ac5", "cc9"]:
        buffer.add(Transform(0, 0, parent, child, (float(x_m), 0, 0), (0, 0, 0, 1), is_static=True))
    assert buffer.lookup("b", "c", 50.0)[0, 3] == 4
    assert buffer.lookup("b", "d", 0.0) is None


def test_a_scan_leaves_out_what_is_no_return():
    ranges = [1, math.inf, math.nan, 0.01, 2, 30]
    scan = SimpleNamespace(ranges=ranges, range_min=0.1, range_max=30, angle_min=0.0)
    scan.angle_increment = math.pi / 8
    assert pytest.approx(np.array([[1, 0, 0], [0, 2, 0]]), abs=1e-6) == points_in(scan).T


def test_a_cloud_may_be_big_endian_padded_and_cut_off():
    data = np.zeros((2, 7), ">f8")
    data[:, :6] = [[1, 2, 3, 4, 5, 6], [7, 8, 9, math.nan, 0, 0]]
    fields = [SimpleNamespace(name=n, offset=8 * i, datatype=8) for i, n in enumerate("xyz")]
    cloud = SimpleNamespace(fields=fields, is_bigendian=True, height=2, width=2, point_step=24)
    cloud.row_step, cloud.data = 56, data.tobytes()
    assert points_in(cloud).T.tolist() == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
    cloud.data = cloud.data[:60]
    with pytest.raises(OrmotError, match="too short"):
        points_in(cloud)
