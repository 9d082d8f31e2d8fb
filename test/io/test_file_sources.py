from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from ormot_ros.errors import OrmotError
from ormot_ros.io.sources import open_source


def folder_of(folder, *names):
    folder.mkdir(exist_ok=True)
    for place, name in enumerate(names):
        image = np.full((16, 32, 3), 20 * place, np.uint8)
        (folder / name).write_bytes(
            cv2.imencode((folder / name).suffix.lower(), image)[1].tobytes()
        )
    return folder


def places(source):
    return [(frame.index, round(frame.image.mean() / 20)) for frame in source.frames()]


def video_of(path, times_ms, codec="libx264", rotation=0):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=25)
        stream.width, stream.height = 64, 32
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.codec_context.time_base = Fraction(1, 1000)
        if rotation:
            stream.set_display_rotation(rotation)
        for place, time_ms in enumerate(times_ms):
            frame = av.VideoFrame.from_ndarray(np.full((32, 64, 3), 20 * place, np.uint8))
            frame.pts = time_ms
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def test_a_frame_is_its_files_number_whatever_lies_beside_it(tmp_path):
    strays = ("cover.png", "2 (copy).jpg", "._1.jpg")
    folder = folder_of(tmp_path / "été 2", "1.JPG", "2.jpeg", "10.png", "11.bmp", *strays)
    (folder / "notes.txt").write_text("notes")
    (folder / "metadata.yaml").write_text("camera: front")
    source = open_source(folder)
    assert places(source) == [(1, 0), (2, 1), (10, 2), (11, 3)]
    assert list(source.indices()) == [1, 2, 10, 11]
    assert [frame.stamp_s * 15 for frame in source.frames()] == pytest.approx([1, 2, 10, 11])


def test_every_fifth_frame_keeps_its_true_time(tmp_path):
    source = open_source(folder_of(tmp_path, "cam2_005.jpg", "cam2_010.jpg"), rate_hz=10)
    assert [frame.stamp_s for frame in source.frames()] == [0.5, 1.0]
    assert source.rate_hz == 2


@pytest.mark.parametrize(
    "names",
    [
        ("a.jpg", "B.jpg", "c.jpg"),
        ("1549600000100.jpg", "1549600000166.jpg", "1549600000233.jpg"),
        ("1549600000.100.jpg", "1549600000.166.jpg", "1549600000.233.jpg"),
    ],
)
def test_files_without_frame_numbers_are_counted(tmp_path, names):
    assert places(open_source(folder_of(tmp_path, *names))) == [(0, 0), (1, 1), (2, 2)]


def test_two_files_for_one_frame_are_refused(tmp_path):
    with pytest.raises(OrmotError, match="both frame 1"):
        open_source(folder_of(tmp_path, "01.jpg", "1.png", "2.jpg"))


def test_a_spoilt_file_is_skipped_and_counted(tmp_path):
    folder_of(tmp_path, "0.jpg", "1.jpg", "2.jpg")
    (tmp_path / "0.jpg").write_bytes(b"")
    (tmp_path / "3.jpg").symlink_to("nowhere")
    source = open_source(tmp_path)
    assert places(source) == [(1, 1), (2, 2)]
    assert source.skipped == 2


@pytest.mark.parametrize("rate_hz", [0, -1, float("nan")])
def test_a_senseless_rate_is_refused(tmp_path, rate_hz):
    with pytest.raises(OrmotError, match="rate"):
        open_source(folder_of(tmp_path, "0.jpg"), rate_hz=rate_hz)


@pytest.mark.parametrize("name", ["vidéo: 1.mp4", "a.mkv"])
def test_a_video_keeps_its_uneven_times(tmp_path, monkeypatch, name):
    video_of(tmp_path / name, [0, 40, 80, 400, 440])
    monkeypatch.chdir(tmp_path)
    source = open_source(name)
    assert places(source) == [(number, number) for number in range(5)]
    assert [frame.stamp_s for frame in source.frames()] == pytest.approx([0, 0.04, 0.08, 0.4, 0.44])
    assert list(source.indices()) == [0, 1, 2, 3, 4]


def test_a_video_without_times_runs_at_its_rate(tmp_path):
    source = open_source(video_of(tmp_path / "a.h264", [0, 40, 80]))
    assert [frame.stamp_s * source.rate_hz for frame in source.frames()] == pytest.approx([0, 1, 2])


def test_a_video_filmed_on_its_side_is_set_upright(tmp_path):
    source = open_source(video_of(tmp_path / "a.mp4", [0, 40], rotation=90))
    assert next(source.frames()).image.shape == (64, 32, 3)


def test_a_damaged_video_frame_is_skipped_and_counted(tmp_path):
    path = video_of(tmp_path / "a.mkv", [0, 40, 80], "mjpeg")
    with av.open(str(path)) as container:
        second = [bytes(packet) for packet in container.demux()][1]
    path.write_bytes(path.read_bytes().replace(second, bytes(len(second))))
    source = open_source(path)
    assert places(source) == [(0, 0), (2, 2)]
    assert source.skipped == 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent.bag", "does not exist"),
        ("empty", "no images and no bag"),
        ("notes.txt", "not a bag"),
        ("cut.mp4", "not a bag"),
        ("notes.bag", "cannot read"),
    ],
)
def test_an_unusable_input_is_refused_at_once(tmp_path, name, cause):
    (tmp_path / "empty").mkdir()
    for text in ("notes.txt", "notes.bag"):
        (tmp_path / text).write_text("These are only notes.\n" * 200)
    (tmp_path / "cut.mp4").write_bytes(video_of(tmp_path / "a.mp4", [0, 40]).read_bytes()[:600])
    with pytest.raises(OrmotError, match=cause) as refusal:
        open_source(tmp_path / name)
    assert name in str(refusal.value)


def test_a_period_passes_over_the_pictures_between(tmp_path):
    folder = folder_of(tmp_path, *(f"{number}.png" for number in range(7)))
    frames = open_source(folder, rate_hz=2).frames(period_s=1.5)
    assert [frame.index for frame in frames] == [0, 3, 6]
