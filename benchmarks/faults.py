"""Things that go wrong on a robot, done to a running node."""

import os
import signal
import time
from array import array
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from nav_msgs.msg import Odometry
from ormot_ros.action import Find, Follow
from ormot_ros.srv import SetDescription
from rclpy.action import ActionClient
from sensor_msgs import msg as sensor

from benchmarks.lenses import through_two_lenses
from benchmarks.lidars import sweep
from benchmarks.probe import Camera, Probe, jpeg, raw
from benchmarks.streams import packets
from ormot_ros.frame import Image
from ormot_ros.io.records import Encoded, Sweep
from ormot_ros.ros.records import cloud_message, image_message


def spoilt_frames(probe: Probe, images: Iterator[Image]) -> None:
    """Send a cut image, a depth image and some of impossible sizes."""
    cut = raw(next(images))
    cut.data = cut.data[:1000]
    depth = sensor.Image(height=4, width=4, step=16, encoding="32FC1", data=array("B", bytes(64)))
    with _connected(probe) as camera:
        camera.play([cut, depth, raw(np.zeros((8, 40_000, 3), np.uint8))], 5)
        camera.play((raw(np.zeros((*size, 3), np.uint8)) for size in ((1, 1), (16, 7680))), 5)


def frame_flood(probe: Probe, images: Iterator[Image]) -> None:
    """Send frames at ten times a camera's rate."""
    with _connected(probe) as camera:
        camera.play(map(raw, islice(images, 450)), 150)


def service_flood(probe: Probe, images: Iterator[Image]) -> None:
    """Send hundreds of sentences without waiting for replies, and one past the length limit."""
    client = probe.client("set_description", SetDescription)
    for text in (*(f"the person with {n} bags" for n in range(300)), "very " * 100_000):
        client.remove_pending_request(client.call_async(SetDescription.Request(description=text)))
    time.sleep(1)


def bad_stamps(probe: Probe, images: Iterator[Image]) -> None:
    """Send stamps that are zero, then stuck in the past, then an hour ahead."""
    with _connected(probe) as camera:
        for stamp in (0, 10**9, time.time_ns() + 3600 * 10**9):
            for image in islice(images, 15):
                camera.send(raw(image), stamp)
                time.sleep(0.1)


def other_camera(probe: Probe, images: Iterator[Image]) -> None:
    """Come back as a best-effort publisher of smaller JPEGs."""
    with _connected(probe, compressed=True, reliable=False) as camera:
        camera.play((jpeg(image[::2, ::2]) for image in islice(images, 40)), 10)


def broken_video(probe: Probe, images: Iterator[Image]) -> None:
    """Come back as an H.264 dual fisheye, joined between keyframes and with a packet cut short."""
    stream = [data for _, data in packets([through_two_lenses(e, 320) for e in islice(images, 30)])]
    stream[15] = stream[15][:40]
    with _connected(probe, compressed=True) as camera:
        camera.play((image_message(Encoded("h264", data)) for data in stream[3:]), 10)


def lying_sensors(probe: Probe, images: Iterator[Image]) -> None:
    """Send odometry that turns while the picture does not, and lidars that cannot be used."""
    odometry, cloud = Odometry(), cloud_message(Sweep(0, 0, "", sweep().T))
    base = Camera(probe.node, "odom", Odometry, reliable=True)
    lidar = Camera(probe.node, "points", sensor.PointCloud2, reliable=True)
    base.frame_id = "odom"
    with base, lidar, _connected(probe) as camera:
        for step, image in enumerate(islice(images, 30)):
            odometry.pose.pose.orientation.z = step / 20
            base.send(odometry)
            lidar.frame_id = ("camera", "nowhere")[step % 2]
            lidar.send(cloud if step % 3 else sensor.PointCloud2(height=1, width=9))
            camera.send(raw(image))
            time.sleep(0.1)


def frozen_driver(probe: Probe, images: Iterator[Image]) -> None:
    """Repeat one frame."""
    with _connected(probe) as camera:
        camera.play([raw(next(images))] * 40, 10)


def goal_flood(probe: Probe, images: Iterator[Image]) -> None:
    """Send dozens of goals that replace and crowd each other, and leave them running."""
    clients = {
        kind: ActionClient(probe.node, kind, f"ormot/{kind.__name__.lower()}")
        for kind in (Find, Follow)
    }
    with _connected(probe) as camera:
        for step, image in enumerate(islice(images, 40)):
            camera.send(raw(image))
            for kind, client in clients.items():
                client.send_goal_async(kind.Goal(description=f"the person with {step} bags"))
            time.sleep(0.1)
    time.sleep(1)
    probe.on_its_thread(lambda: [client.destroy() for client in clients.values()])


def silence(probe: Probe, images: Iterator[Image]) -> None:
    """Send nothing."""
    time.sleep(5)


def upset_model(probe: Probe, part: str, how: signal.Signals) -> None:
    """Signal a model's process, and wait for its successor. Frames and a sentence must flow."""
    before = probe.diagnosis(part, lambda status: status["state"] == "ready", 300)
    os.kill(int(before["pid"]), how)
    probe.diagnosis(part, lambda s: s["state"] == "ready" and s["pid"] != before["pid"], 300)


INPUT_FAULTS: tuple[Callable[[Probe, Iterator[Image]], None], ...] = (
    spoilt_frames,
    frame_flood,
    service_flood,
    bad_stamps,
    other_camera,
    broken_video,
    lying_sensors,
    frozen_driver,
    goal_flood,
    silence,
)


def _connected(probe: Probe, **options: bool) -> Camera:
    camera = probe.camera(**options)
    camera.wait_for_subscriber()
    return camera
