"""Video in bags, a camera's two tracks, and folders that are named by times."""

import av
import cv2
import numpy as np
import pytest
from support.bags import START_S, Bag

from benchmarks.streams import GROUP, packets
from ormot_ros import OrmotError
from ormot_ros.io.sources import open_source

IMAGES = [np.full((64, 256, 3), 20 + 7 * number, np.uint8) for number in range(30)]


def number_in(image):
    return round((image.mean() - 20) / 7)


def write(path, kind, codec, stream):
    with Bag(path, "mcap") as bag:
        bag.compressed("/preview", START_S, IMAGES[0][:, :64])
        for sent, (number, data) in enumerate(stream):
            bag.video("/pano", kind, START_S + number / 5, codec, data, time_s=START_S + sent / 5)
    return path


@pytest.mark.parametrize("kind", ["image", "foxglove", "ffmpeg"])
@pytest.mark.parametrize("codec", ["h264", "h265"])
@pytest.mark.parametrize("reordered", [False, True])
def test_video_starts_at_its_first_keyframe_with_each_frames_stamp(
    tmp_path, kind, codec, reordered
):
    stream = packets(IMAGES, codec, reordered=reordered)[3:]
    source = open_source(write(tmp_path / "a", kind, codec, stream))
    frames, numbers = list(source.frames()), range(GROUP, 30)
    assert [number_in(frame.image) for frame in frames] == list(numbers)
    assert [frame.index + 3 for frame in frames] == list(numbers)
    assert [5 * (frame.stamp_s - START_S) for frame in frames] == pytest.approx(numbers, abs=1e-3)
    assert source.rate_hz == pytest.approx(5)


def test_video_without_a_keyframe_or_in_another_codec_is_refused(tmp_path):
    stream = packets(IMAGES)[1:GROUP]
    with pytest.raises(OrmotError, match="no keyframe"):
        open_source(write(tmp_path / "a", "image", "h264", stream), "pano")
    with pytest.raises(OrmotError, match="cannot decode 'theora'"):
        open_source(write(tmp_path / "b", "foxglove", "theora", stream), "pano")


def test_the_tracks_of_two_lenses_go_side_by_side(tmp_path):
    with av.open(tmp_path / "a.insv", "w", format="mp4") as file:
        streams = [file.add_stream("libx264", 5, width=64, height=64) for _ in range(2)]
        for number in range(6):
            frame = av.VideoFrame.from_ndarray(IMAGES[number][:, :64], format="bgr24")
            file.mux(streams[number % 2].encode(frame))
        for stream in streams:
            file.mux(stream.encode())
    frames = open_source(tmp_path / "a.insv").frames()
    halves = [[number_in(half) for half in np.hsplit(frame.image, 2)] for frame in frames]
    assert halves == [[0, 1], [2, 3], [4, 5]]


@pytest.mark.parametrize(
    "names",
    [
        ["1700000000900000000", "1700000001100000000", "1700000001500000000"],
        ["cam1_1700000000900", "cam1_1700000001100", "cam1_1700000001500"],
        ["1700000000.9", "1700000001.10", "1700000001.5"],
        ["1700000000_900000000", "1700000001_100000000", "1700000001_500000000"],
        ["000000012900000000", "000000013100000000", "000000013500000000"],
        ["2027-01-04T11-59-59.900", "2027-01-04T12-00-00.100", "2027-01-04T12-00-00.500"],
    ],
)
def test_a_folder_named_by_times_keeps_them(tmp_path, names):
    for name, image in zip([*names, "cover"], IMAGES, strict=False):
        cv2.imwrite(str(tmp_path / f"{name}.png"), image)
    frames = list(open_source(tmp_path).frames())
    assert [(frame.index, number_in(frame.image)) for frame in frames] == [(0, 0), (1, 1), (2, 2)]
    assert np.diff([frame.stamp_s for frame in frames]) == pytest.approx([0.2, 0.4], abs=1e-5)
    assert [frame.stamp_s for frame in open_source(tmp_path, rate_hz=2).frames()] == [0, 0.5, 1]


@pytest.mark.parametrize("pattern", ["{:010}", "20270104_120000_{:04}", "20270104{:04}", "v1.2_{}"])
def test_a_counter_is_no_time(tmp_path, pattern):
    for number in range(3):
        cv2.imwrite(str(tmp_path / f"{pattern.format(number)}.png"), IMAGES[number])
    assert open_source(tmp_path).rate_hz == pytest.approx(15)
