"""Things that go wrong on a robot, done to a running node."""

import os
import signal
import time
from array import array
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from ormot_ros.srv import SetDescription
from sensor_msgs import msg as sensor

from benchmarks.probe import Camera, Probe, jpeg, raw
from ormot_ros.frame import Image


def spoilt_frames(probe: Probe, images: Iterator[Image]) -> None:
    """Send a cut image, a depth image and one past the size limit."""
    cut = raw(next(images))
    cut.data = cut.data[:1000]
    depth = sensor.Image(height=4, width=4, step=16, encoding="32FC1", data=array("B", bytes(64)))
    with _connected(probe) as camera:
        camera.play([cut, depth, raw(np.zeros((8, 40_000, 3), np.uint8))], 5)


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
    silence,
)


def _connected(probe: Probe, **options: bool) -> Camera:
    camera = probe.camera(**options)
    camera.wait_for_subscriber()
    return camera
