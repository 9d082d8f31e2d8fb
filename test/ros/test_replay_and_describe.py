"""`ormot replay` and `ormot describe`, as processes."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import cv2
import pytest
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, Image
from support.bags import START_S, write_jrdb_bag
from support.ros_rig import READY, picture, rig

from benchmarks.probe import Probe, stamp_ns, until
from ormot_ros.io.images import decode
from ormot_ros.io.video import VideoWriter
from ormot_ros.language.reader import read

ORMOT = [sys.executable, "-m", "ormot_ros"]
REMAPS = ("-r", "image:=/replay/image", "-r", "odom:=/replay/odom")


def ormot(*arguments):
    return subprocess.run([*ORMOT, *arguments], capture_output=True, text=True, timeout=60)


@contextmanager
def running(*arguments):
    process = subprocess.Popen([*ORMOT, *arguments])
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    path = tmp_path_factory.mktemp("replay") / "a café.bag"
    return write_jrdb_bag(path, [picture(3760, 480)] * 6, rate_hz=5, speed_m_s=1.0)


def test_a_bag_plays_into_the_node_once_its_models_are_ready(bag):
    with rig(*REMAPS, use_sim_time=True) as node:
        probe = node.probe
        node.engine.language = replace(READY, state="loading")
        clock, odometry = probe.listen("/clock", Clock), probe.listen("/replay/odom", Odometry)
        with running(
            "replay", bag, "--speed", "0.5", "--wait", "--node", f"{probe.namespace}/ormot"
        ) as replay:
            until(lambda: probe.node.count_subscribers("ormot/people") == 2, 60)
            probe.diagnosis("camera", lambda status: "waiting for frames" in status["message"])
            assert not node.engine.frames
            published = probe.node.get_publisher_names_and_types_by_node(
                f"ormot_replay_{replay.pid}", "/"
            )
            topics = {topic for topic, _ in published} - {"/rosout", "/parameter_events"}
            names = "image/compressed", "odom", "points", "tf", "tf_static"
            assert topics == {"/clock", *(f"/replay/{name}" for name in names)}
            node.engine.language = READY
            assert replay.wait(30) == 0
        probe.people.wait(lambda message: message.state == "stale")
        frames = node.engine.frames
        assert [f.stamp_s - START_S for f in frames] == pytest.approx(
            [0, 0.2, 0.4, 0.6, 0.8, 1], abs=1e-5
        )
        assert frames[0].image.shape == (480, 3760, 3)
        assert frames[-1].pose.x_m == pytest.approx(1.0, abs=0.01)
        assert clock.messages()[-1].clock.sec == START_S + 1
        assert odometry.messages()[-1].child_frame_id == "base_link"


def test_a_video_loops_until_ctrl_c(tmp_path):
    with VideoWriter(tmp_path / "clip.mp4", 5) as video:
        for _ in range(3):
            video.write(picture())
    with Probe() as probe:
        images = probe.listen("/replay/image", Image)
        with running("replay", tmp_path / "clip.mp4", "--loop", "--speed", "2") as replay:
            until(lambda: [stamp_ns(m) for m in images.messages()].count(400_000_000) > 1, 60)
            replay.send_signal(signal.SIGINT)
            assert replay.wait(10) == 0


def test_a_folder_of_mixed_formats_plays_on_one_topic(tmp_path):
    for number, suffix in enumerate(["bmp", "jpg", "png"]):
        cv2.imwrite(str(tmp_path / f"{number}.{suffix}"), picture())
    with Probe() as probe:
        images = probe.listen("/replay/image/compressed", CompressedImage)
        assert ormot("replay", tmp_path).returncode == 0
        until(lambda: len(images.messages()) == 3)
        assert {decode(message).shape for message in images.messages()} == {(48, 96, 3)}


def test_replay_refuses_to_publish_beside_another_clock(bag):
    with Probe() as probe:
        probe.node.create_publisher(Clock, "/clock", 1)
        clock = probe.listen("/clock", Clock)
        result = ormot("replay", bag)
        assert (result.returncode, clock.messages()) == (1, [])
        assert "already publishes /clock" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["replay", "absent.bag"], "absent.bag does not exist"),
        (["replay", "absent.bag", "--speed", "0"], "--speed"),
        (["describe", "someone", "--node", "not a name"], "not a name"),
        (["describe", "someone", "--ros-args", "--nonsense"], "--nonsense"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause):
    result = ormot(*arguments)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert cause in line


def test_describe_prints_the_reading_or_the_refusal():
    with rig() as node:
        name = f"{node.probe.namespace}/ormot"
        accepted = ormot("describe", "the man: {in red}", "--node", name)
        assert (accepted.returncode, accepted.stdout) == (
            0,
            read("the man: {in red}").reading + "\n",
        )
        refused = ormot("describe", "very " * 1000, "--node", name)
        assert (refused.returncode, "shorten" in refused.stderr) == (1, True)
        astray = ormot("describe", "someone")
        assert (astray.returncode, name in astray.stderr) == (1, True)
        assert node.engine.sentence.description == "the man: {in red}"
