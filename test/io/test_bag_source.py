import sqlite3
import tracemalloc
from contextlib import closing

import cv2
import numpy as np
import pytest
from support.bags import CAMERAS, PANORAMA, START_S, Bag, write_jrdb_bag

from ormot_ros.errors import OrmotError
from ormot_ros.io.records import Encoded, OdometryRecord
from ormot_ros.io.sources import open_source


def shade(number, width=376):
    return np.full((48, width, 3), 10 * number, np.uint8)


def shades(source):
    return [(frame.index, round(frame.image[0, 0, 0] / 10)) for frame in source.frames()]


def in_order(count):
    return [(number, number) for number in range(count)]


def jrdb(folder, storage="ros1", compression=None):
    path = folder / ("café 1.bag" if storage == "ros1" else "café 1")
    images = map(shade, range(4))
    return write_jrdb_bag(path, images, storage=storage, compression=compression, speed_m_s=1.5)


def noisy(folder, storage, compression=None, count=24):
    path = folder / f"noise{count}{'.bag' if storage == 'ros1' else ''}"
    image = np.random.default_rng(0).integers(0, 255, (100, 600, 3), np.uint8)
    with Bag(path, storage, compression) as bag:
        for number in range(count):
            image[0, 0] = 10 * number % 250
            bag.raw("/pano", 1 + number / 15, image)
    return path


def cut(path, share):
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])


@pytest.mark.parametrize(
    ("storage", "compression"),
    [
        *(("ros1", kind) for kind in (None, "bz2", "lz4")),
        *(("sqlite3", kind) for kind in (None, "file", "message")),
        *(("mcap", kind) for kind in (None, "file", "storage")),
    ],
)
def test_every_kind_of_bag_gives_the_panorama_and_the_pose(tmp_path, storage, compression):
    source = open_source(jrdb(tmp_path, storage, compression))
    frames = list(source.frames())
    assert (source.topic.name, source.count, source.skipped) == (PANORAMA, 4, 0)
    assert source.rate_hz == pytest.approx(15, abs=0.01)
    assert shades(source) == in_order(4)
    assert [frame.stamp_s - START_S for frame in frames] == pytest.approx(np.arange(4) / 15, 1e-4)
    assert [frame.pose.x_m for frame in frames] == pytest.approx([0, 0.1, 0.2, 0.3])


@pytest.mark.parametrize(("storage", "pattern"), [("sqlite3", "*.db3"), ("mcap", "*.mcap")])
def test_a_bare_file_or_a_folder_without_metadata_is_read(tmp_path, storage, pattern):
    folder = jrdb(tmp_path, storage)
    (folder / "metadata.yaml").unlink()
    assert shades(open_source(next(folder.glob(pattern)))) == in_order(4)
    assert shades(open_source(folder)) == in_order(4)


def test_a_database_may_lie_in_a_folder_of_any_name(tmp_path):
    folder = jrdb(tmp_path, "sqlite3").rename(tmp_path / "run #2? 100%25")
    assert shades(open_source(folder)) == in_order(4)


def test_a_bag_damaged_in_the_middle_gives_its_start_and_counts_the_rest(tmp_path):
    path = noisy(tmp_path, "ros1", "bz2", count=15)
    with path.open("r+b") as file:
        file.seek(path.stat().st_size * 6 // 10)
        file.write(bytes(1000))
    source = open_source(path)
    assert shades(source) == in_order(6)
    assert source.skipped == 9


def test_a_bag_needs_no_type_definitions(tmp_path):
    folder = jrdb(tmp_path, "sqlite3")
    with closing(sqlite3.connect(next(folder.glob("*.db3")))) as database:
        database.executescript("DROP TABLE message_definitions; UPDATE schema SET schema_version=3")
    assert shades(open_source(folder)) == in_order(4)


def test_the_parts_of_a_split_ros1_bag_are_read_in_order(tmp_path):
    for number, name in enumerate(["run_1.bag", "run_2.bag", "run_10.bag.active"]):
        with Bag(tmp_path / name) as bag:
            bag.compressed("pano" if number else "/pano", 1 + number, shade(number))
    assert shades(open_source(tmp_path)) == in_order(3)


def test_the_parts_of_a_split_ros2_bag_are_read_in_order(tmp_path):
    for number in range(2):
        with Bag(tmp_path / f"run_{number}", "mcap") as bag:
            bag.compressed("/pano", 1 + number, shade(number))
    (tmp_path / "run_1/run_1.mcap").rename(tmp_path / "run_0/run_1.mcap")
    metadata = tmp_path / "run_0/metadata.yaml"
    text = metadata.read_text().replace("- run_0.mcap", "- run_0.mcap\n  - run_1.mcap")
    metadata.write_text(text.replace("message_count: 1", "message_count: 2"))
    assert shades(open_source(tmp_path / "run_0")) == in_order(2)


def test_different_recordings_are_not_joined(tmp_path):
    for name in ("hall_0.bag", "yard_0.bag"):
        write_jrdb_bag(tmp_path / name, [shade(0)])
    with pytest.raises(OrmotError, match="several recordings"):
        open_source(tmp_path)


@pytest.mark.parametrize("storage", ["ros1", "mcap"])
@pytest.mark.parametrize("name", [CAMERAS[3], "/" + CAMERAS[3], "ros_indigosdk_node/image3"])
def test_a_topic_is_found_however_it_is_spelt(tmp_path, storage, name):
    assert next(open_source(jrdb(tmp_path, storage), name).frames()).image.shape == (480, 752, 3)


def test_an_unknown_topic_lists_the_known(tmp_path):
    path = jrdb(tmp_path)
    with pytest.raises(OrmotError, match=f"no image topic /pano; it has: .*{PANORAMA}"):
        open_source(path, "/pano")
    with pytest.raises(OrmotError, match="no odometry topic /odom; it has: segway"):
        open_source(path, odometry_topic="/odom")


def test_depth_previews_and_larger_cameras_do_not_pass_for_the_panorama(tmp_path):
    with Bag(tmp_path / "a.bag") as bag:
        bag.raw("a_depth", 1, np.zeros((10, 900), np.uint16), encoding="16UC1")
        bag.raw("b_front", 1, np.zeros((600, 800, 3), np.uint8))
        bag.raw("c_preview", 1, np.zeros((24, 188, 3), np.uint8))
        bag.compressed("d", 1, b"spoilt")
        bag.compressed("d", 2, shade(1))
    assert open_source(tmp_path / "a.bag").topic.name == "d"
    with pytest.raises(OrmotError, match="depth image"):
        open_source(tmp_path / "a.bag", "a_depth")


def test_a_bag_without_images_says_what_it_has(tmp_path):
    with Bag(tmp_path / "a.bag") as bag:
        bag.odometry("/odom", 1)
    with pytest.raises(OrmotError, match="holds no images; its topics are: odom"):
        open_source(tmp_path / "a.bag")


def test_a_spoilt_frame_is_counted_and_keeps_its_number(tmp_path):
    source = open_source(write_jrdb_bag(tmp_path / "a.bag", [shade(0), b"spoilt", shade(2)]))
    assert shades(source) == [(0, 0), (2, 2)]
    assert source.skipped == 1


def test_a_bag_without_stamps_runs_on_its_time_of_recording(tmp_path):
    with Bag(tmp_path / "a.bag") as bag:
        for number in range(3):
            bag.odometry("odom", 0, x_m=number, time_s=50 + number / 10)
            bag.raw("pano", 0, shade(number), time_s=50 + number / 10)
    frames = list(open_source(tmp_path / "a.bag").frames())
    assert [frame.stamp_s for frame in frames] == pytest.approx([50, 50.1, 50.2])
    assert [frame.pose.x_m for frame in frames] == pytest.approx([0, 1, 2])


def test_records_pass_the_jpeg_on_untouched(tmp_path):
    jpeg = cv2.imencode(".jpg", shade(1))[1].tobytes()
    motion, picture = open_source(write_jrdb_bag(tmp_path / "a.bag", [jpeg])).records()
    assert isinstance(motion, OdometryRecord)
    assert (picture.content, picture.frame_id) == (Encoded("jpeg", jpeg), "occam")


@pytest.mark.parametrize(
    ("storage", "compression"),
    [("ros1", None), ("ros1", "lz4"), ("mcap", None), ("mcap", "storage")],
)
def test_a_cut_bag_gives_what_is_whole(tmp_path, caplog, storage, compression):
    path = noisy(tmp_path, storage, compression)
    cut(path if storage == "ros1" else next(path.glob("*.mcap")), 0.6)
    found = shades(open_source(path))
    assert 6 <= len(found) <= 15
    assert found == in_order(len(found))
    assert "cut off" in caplog.text


@pytest.mark.parametrize("storage", ["ros1", "mcap", "sqlite3"])
@pytest.mark.parametrize("share", [0, 0.001])
def test_a_bag_with_nothing_whole_gets_one_line(tmp_path, storage, share):
    path = noisy(tmp_path, storage)
    cut(path if storage == "ros1" else next(path.glob("noise*")), share)
    with pytest.raises(OrmotError, match=r"^cannot read .*noise.*cut off.*$"):
        open_source(path)


@pytest.mark.parametrize("storage", ["ros1", "mcap", "sqlite3"])
def test_a_bag_ten_times_as_long_needs_no_more_memory(tmp_path, storage):
    peaks = []
    for count in (20, 200):
        source = open_source(noisy(tmp_path, storage, count=count))
        tracemalloc.start()
        assert sum(1 for _ in source.frames()) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
