"""`ormot track` in a process of its own, with the real models of the cpu profile."""

import signal
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
from support.bags import Bag, write_jrdb_bag
from support.footage import pedestrian_frames, pedestrians

from ormot_ros.io.sources import open_source
from ormot_ros.io.tracks import mot_name, read_jsonl, read_mot

WOMAN, NOBODY, EVERYONE = "the woman in a red jacket", "a person riding a horse", "All people"
FIRST, COUNT = 440, 16
# Rolled by so many columns, the woman stands on the seam in frame 450, at about this height.
ROLL, WOMAN_Y = -575, 292


def command(*words):
    return [sys.executable, "-m", "ormot_ros", "track", "--profile", "cpu", *map(str, words)]


def track(*words):
    return subprocess.run(command(*words), capture_output=True, text=True, timeout=900)


def tracks_of(folder, description):
    rows = read_jsonl(folder / "tracks.jsonl")
    return {row.frame: row.tracks for row in rows if row.description == description}


@pytest.fixture(scope="module")
def jpegs():
    # Cut to a strip, so that it is the widest picture in a bag.
    frames = pedestrian_frames(FIRST, FIRST + COUNT)
    return [cv2.imencode(".jpg", np.roll(one[:432], ROLL, axis=1))[1].tobytes() for one in frames]


@pytest.fixture(scope="module")
def folder_run(tmp_path_factory, jpegs):
    folder = tmp_path_factory.mktemp("été dehors")
    for number, data in enumerate([*jpegs, b"spoilt"], start=FIRST):
        (folder / f"{number}.JPG").write_bytes(data)
    sentences = ("-d", WOMAN, "-d", NOBODY, "-d", EVERYONE)
    done = track(folder, *sentences, "--rate", 10, "--out", folder / "out", "--video")
    assert done.returncode == 0, done.stderr
    return folder / "out", done.stdout


def test_the_woman_is_followed_across_the_seam_with_one_id(folder_run):
    out, _ = folder_run
    found = tracks_of(out, WOMAN)
    assert list(found) == list(range(FIRST, FIRST + COUNT))
    assert len({one.id for tracks in found.values() for one in tracks}) == 1
    ((x1, y1, x2, y2),) = (one.bbox for one in found[450])
    assert x1 < 768 < x2
    assert y1 < WOMAN_Y < y2
    assert len(tracks_of(out, EVERYONE)[450]) >= 3
    assert not any(tracks_of(out, NOBODY).values())


def test_every_output_is_written_and_reported(folder_run):
    out, said = folder_run
    assert [one.id for one in read_mot(out / mot_name(EVERYONE))[450]] == [
        one.id for one in tracks_of(out, EVERYONE)[450]
    ]
    assert open_source(out / "tracks.mp4").count == COUNT
    assert said.count("is read as") == 3
    assert f"{NOBODY!r}: nobody" in said
    assert "skipping 1 spoilt" in said


def test_a_ros1_bag_gives_the_same_tracks_as_the_folder(folder_run, jpegs, tmp_path):
    bag = write_jrdb_bag(tmp_path / "walk.bag", jpegs, rate_hz=10)
    done = track(bag, "-d", EVERYONE, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    from_bag, from_folder = tracks_of(tmp_path, EVERYONE), tracks_of(folder_run[0], EVERYONE)
    assert list(from_bag) == list(range(COUNT))
    ours, theirs = (
        np.array(sorted(one.bbox for one in tracks))
        for tracks in (from_bag[COUNT - 1], from_folder[FIRST + COUNT - 1])
    )
    assert ours == pytest.approx(theirs, abs=3)


def test_ctrl_c_keeps_the_finished_frames(tmp_path):
    words = command(pedestrians(), "-d", EVERYONE, "--out", tmp_path, "--video")
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        try:
            while process.poll() is None and not any(tmp_path.glob("unfinished-*/tracks.jsonl")):
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            _, said = process.communicate(timeout=30)
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Traceback" not in said
    assert (
        0 < len(tracks_of(tmp_path, EVERYONE)) == open_source(tmp_path / "tracks.mp4").count < 795
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["absent.bag"], "absent.bag does not exist"),
        (["blind.bag"], "holds no images"),
        (["walk.bag", "-d", "very " * 999], "characters"),
        (["walk.bag", "--max-frames", 0], "at least 1"),
        (["walk.bag", "--set", "max_refered=1"], "max_referred"),
        (["walk.bag", "--set", "detector.model=./no-model"], "no-model"),
    ],
)
def test_a_mistake_gets_one_line_and_harms_no_earlier_result(
    tmp_path, monkeypatch, jpegs, words, cause
):
    monkeypatch.chdir(tmp_path)
    write_jrdb_bag("walk.bag", jpegs[:1])
    with Bag("blind.bag") as bag:
        bag.odometry("odom", 1)
    earlier = tmp_path / "out/tracks.jsonl"
    earlier.parent.mkdir()
    earlier.write_text("earlier")
    done = track(*words, "-d", WOMAN, "--out", "out")
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert cause in done.stderr.splitlines()[-1]
    assert [file.read_text() for file in earlier.parent.iterdir()] == ["earlier"]
