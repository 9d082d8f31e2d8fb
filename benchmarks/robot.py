"""The node as a robot runs it: on the crowded ring, with lidars, and on a dual fisheye."""

import argparse
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from itertools import chain, compress, cycle, repeat, takewhile
from pathlib import Path
from statistics import fmean, median
from typing import Any

import cv2
import numpy as np
from ormot_ros.action import Find
from ormot_ros.msg import People
from rclpy.action import ActionClient
from sensor_msgs.msg import PointCloud2
from tabulate import tabulate
from tf2_msgs.msg import TFMessage

from benchmarks import probe as ros
from benchmarks.lenses import through_two_lenses
from benchmarks.lidars import Pillar, sweep
from benchmarks.panorama import SENTENCES
from benchmarks.ring import Ring
from benchmarks.samples import PANORAMA, RATE_HZ
from benchmarks.scenes import Playback, delivery, live_score, percentiles, play
from benchmarks.streams import packets
from examples.loopback import keep_dds_private
from ormot_ros.evaluation.metrics import SAME_PERSON_IOU, pool
from ormot_ros.frame import Image
from ormot_ros.geometry.ring import as_boxes
from ormot_ros.io.records import Encoded, Sweep, Transform
from ormot_ros.ros.inputs import STATIC_TF_QOS
from ormot_ros.ros.records import cloud_message, image_message, transform_message
from ormot_ros.ros.session import allow_large_images

Rows = Iterator[tuple[str, str, str]]
_LIDAR_HZ = 10
_SECONDS = 15
_IN_PLAIN_VIEW = 45


def accuracy(probe: ros.Probe, ring: Ring, scene: Playback, texts: Sequence[str]) -> Rows:
    """Play the ring once for each sentence, and then track it offline."""
    since_s = time.time()
    live = fmean(pool([live_score(probe, scene, ring.labels[one])])["HOTA"] for one in texts)
    yield "The ring: latency median, 99%", percentiles(delivery(probe, since_s)[1], 50, 99), "33 ms"
    offline = fmean(ring.track(one)[1] for one in texts)
    result = f"{live:.1f} / {offline:.1f} = {live / offline:.0%}"
    yield "The ring: mean HOTA, live / offline", result, "90%"


def newcomers(probe: ros.Probe, images: Sequence[Image]) -> Rows:
    """Uncover a part of the ring at uneven times, while someone elsewhere is followed."""
    covered = [image.copy() for image in images]
    for image in covered:
        image[:, 1900:2450] = 128
    starts, delays_s = range(50, len(images) - 25, 67), []
    shown = {index for start in starts for index in range(start, start + 25)}
    probe.describe(SENTENCES[0])
    answers = play(probe, ((covered, images)[i in shown][i] for i in range(len(images))), RATE_HZ)
    for start in starts:
        seen = (
            step / RATE_HZ
            for step, answer in enumerate(answers[start : start + 25])
            if answer and any(1950 < person.box[0] < 2350 for person in answer[1].people)
        )
        delays_s.append(next(seen, np.inf))
    result = f"{median(delays_s):.1f} s, {max(delays_s):.1f} s"
    yield "A newcomer is tracked: median, worst", result, "1 s"


def following(probe: ros.Probe, node: ros.NodeProcess, ring: Ring, messages: Sequence[Any]) -> Rows:
    """Lock on someone in a still picture, then play on, and count the passes and the time."""
    box, *_ = ring.labels[SENTENCES[0]].tracks[_IN_PLAIN_VIEW].values()
    locked = threading.Event()
    still = takewhile(lambda _: not locked.is_set(), repeat(messages[_IN_PLAIN_VIEW]))
    frames = chain(still, messages[_IN_PLAIN_VIEW:], cycle(messages))

    def ids(message: People) -> list[str]:
        overlaps = PANORAMA.iou(as_boxes([each.box for each in message.people]), as_boxes(box))
        return [each.id for each in compress(message.people, overlaps[:, 0] > SAME_PERSON_IOU)]

    probe.describe("")
    probe.people.wait(lambda message: message.state == People.STALE)
    with probe.camera() as camera, camera.playing(frames, RATE_HZ):
        probe.describe(f"person {ids(probe.people.wait(ids, 60))[0]}")
        probe.people.wait(lambda message: message.state == People.TRACKING, 60)
        locked.set()
        since_s, before_s, rates_hz = time.time(), _worked_s(node), []
        while time.time() - since_s < _SECONDS:
            rates_hz.append(float(probe.diagnosis("perception")["rate_hz"]))
        cores = (_worked_s(node) - before_s) / (time.time() - since_s)
    yield "Following: their detections a second", f"{fmean(rates_hz[5:]):.1f}", "5"
    yield "Following: cores", f"{cores:.2f}", "1"
    yield "Memory, PSS of all processes", f"{node.pss_bytes() / 1e9:.2f} GB", "2 GB"


def finding(probe: ros.Probe, messages: Sequence[Any]) -> Rows:
    """Send goals for people who are in view, one at a time and as many as the node takes."""
    client = ActionClient(probe.node, Find, "ormot/find")
    probe.describe("")
    with probe.camera() as camera, camera.playing(cycle(messages), RATE_HZ):
        time.sleep(5)
        for texts in (SENTENCES[:1], (*SENTENCES[:2], "a man in a blue jacket", "a woman")):
            since_s = time.time()
            sent = [client.send_goal_async(Find.Goal(description=text)) for text in texts]
            ends = [ros.until(goal.result).get_result_async() for goal in sent]
            found = sum(bool(ros.until(end.result).result.people) for end in ends)
            yield f"find, {len(texts)} at once", f"{found} in {time.time() - since_s:.1f} s", ""
    probe.on_its_thread(client.destroy)


def lidars(probe: ros.Probe, messages: Sequence[Any]) -> Rows:
    """Add two simulated lidars of 16 rings, and TF."""
    names, own = ("upper", "lower"), probe.node
    links = [("camera", name, (0, 0, 0)) for name in names] + [("base_link", "camera", (0, 0, 1))]
    static = [transform_message(Transform(0, 0, *link, (0, 0, 0, 1))) for link in links]
    own.create_publisher(TFMessage, "/tf_static", STATIC_TF_QOS).publish(
        TFMessage(transforms=static)
    )
    places = 3 * np.exp(1j * np.arange(0, 6.2, 0.25))
    cloud = cloud_message(Sweep(0, 0, "", sweep(*(Pillar(p.real, p.imag) for p in places)).T))
    upper, lower = (ros.Camera(own, "points", PointCloud2, reliable=True) for _ in names)
    upper.frame_id, lower.frame_id = names
    copy = cloud_message(Sweep(0, 0, "", sweep().T))
    with (
        upper,
        lower,
        upper.playing(cycle([cloud]), _LIDAR_HZ),
        lower.playing(cycle([copy]), _LIDAR_HZ),
    ):
        yield from _streamed(probe, "Two lidars", probe.camera(), messages)


def fisheye(probe: ros.Probe, images: Sequence[Image]) -> Rows:
    """Send the ring through two lenses, as H.264."""
    border = (PANORAMA.width // 2 - PANORAMA.height) // 2
    spheres = (
        cv2.copyMakeBorder(each, border, border, 0, 0, cv2.BORDER_REFLECT) for each in images
    )
    stream = packets([through_two_lenses(np.asarray(each, np.uint8), 1920) for each in spheres])
    messages = [image_message(Encoded("h264", data)) for _, data in stream]
    yield from _streamed(probe, "3840x1920 H.264", probe.camera(compressed=True), messages)


def _streamed(probe: ros.Probe, name: str, camera: ros.Camera, messages: Sequence[Any]) -> Rows:
    probe.describe(SENTENCES[0])
    probe.people.wait(lambda message: message.state == People.STALE)
    with camera, camera.playing(cycle(messages), RATE_HZ):
        probe.people.wait(lambda message: message.people, 60)
        since_s = time.time()
        time.sleep(_SECONDS)
        rate, delays = delivery(probe, since_s)
    yield f"{name}: messages/s", f"{rate:.1f}", "14.8"
    yield f"{name}: latency median, 99%", percentiles(delays, 50, 99), "33 ms"


def _worked_s(node: ros.NodeProcess) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in node.family()))


def main() -> None:
    """Start one node, and run the chosen sections on it."""
    names = ("accuracy", "newcomers", "following", "finding", "lidars", "fisheye")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds referring/")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--sentences", type=int, default=len(SENTENCES), help="for the accuracy")
    parser.add_argument(
        "--speed", type=float, default=1.0, help="for the accuracy: 0.5 stands for twice the CPU"
    )
    arguments = parser.parse_args()
    keep_dds_private()
    allow_large_images()
    with tempfile.TemporaryDirectory() as folder:
        ring = Ring(arguments.data, Path(folder))
        scene = Playback(ring.video, [], None, arguments.speed)
        images = [frame.image for frame in scene.frames()]
        messages = list(map(ros.raw, images))
        with ros.Probe() as probe, ros.NodeProcess(probe.namespace) as node:
            probe.wait_for_models()
            sections = (
                accuracy(probe, ring, scene, SENTENCES[: arguments.sentences]),
                newcomers(probe, images),
                following(probe, node, ring, messages),
                finding(probe, messages),
                lidars(probe, messages),
                fisheye(probe, images[:30]),
            )
            chosen = (
                one for name, one in zip(names, sections, strict=True) if name in arguments.only
            )
            for section in chosen:
                print(tabulate(list(section), tablefmt="plain"), flush=True)


if __name__ == "__main__":
    main()
