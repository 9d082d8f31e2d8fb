"""The node in real time, over DDS, with the real models of the cpu profile."""

import argparse
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, repeat
from pathlib import Path
from statistics import median
from typing import Any, TypeAlias

import cv2
import numpy as np
from ormot_ros.msg import People
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import CompressedImage
from tabulate import tabulate

from benchmarks import probe as ros
from benchmarks.following import Episode, shares, tally
from benchmarks.samples import LARGEST, footage
from benchmarks.scenes import (
    TRIAL_S,
    Playback,
    delivery,
    is_exact,
    live_score,
    percentiles,
    play,
    read_scenes,
    sentence_delays,
)
from examples.loopback import keep_dds_private
from ormot_ros import Follow
from ormot_ros.engine.offline import OfflineEngine
from ormot_ros.evaluation.annotations import Tracks
from ormot_ros.evaluation.metrics import Score, pool
from ormot_ros.frame import Floats, Image
from ormot_ros.geometry.ring import Ring, as_boxes, sizes
from ormot_ros.io.sources import open_source
from ormot_ros.ros.session import allow_large_images
from ormot_ros.settings import profiles

Row: TypeAlias = tuple[str, str, str]

RATE_HZ = 15
PEOPLE = 30
_FOLLOWED = "The woman in a red jacket."


@dataclass(frozen=True)
class Bench:
    """One running node, and what the sections feed it."""

    probe: ros.Probe
    node: ros.NodeProcess
    crowd: Image
    panoramas: Playback
    videos: list[Playback]
    seconds: float
    sentences: int


def start(bench: Bench, started_s: float) -> Iterator[Row]:
    """Time the start, with the camera already running."""
    probe, still = bench.probe, repeat(ros.jpeg(bench.crowd))
    with probe.camera(compressed=True) as camera, camera.playing(still, RATE_HZ):
        probe.wait_for_models()
        ready_s = time.time()
        probe.people.wait(lambda message: message.people, 600)
        seen_s = time.time()
        first_s = ros.until(probe.tracks.arrivals)[0][0]
    yield "Start to first message", f"{first_s - started_s:.1f} s", "15 s"
    yield "Start to first person", f"{seen_s - started_s:.1f} s", ""
    yield "Start to all models ready", f"{ready_s - started_s:.1f} s", "4 s"


def stop(bench: Bench) -> Iterator[Row]:
    """Time Ctrl-C, until the last process has gone."""
    family, pressed_s = bench.node.family(), time.time()
    bench.node.interrupt()
    ros.until(lambda: not any(map(ros.is_running, family)))
    yield "Ctrl-C to the last process's end", f"{time.time() - pressed_s:.1f} s", "3 s"


def latency(bench: Bench) -> Iterator[Row]:
    """Stream the crowd while a sentence keeps the LVLM busy."""
    probe, crowd = bench.probe, _thickened(bench)
    # The crowd turns, as it would for a robot, so that nothing in it stands still.
    turning = [np.roll(crowd, 4 * step, axis=1) for step in range(30)]
    for name, encode in (("JPEG", ros.jpeg), ("raw", ros.raw), ("JPEG + debug image", ros.jpeg)):
        probe.people.wait(lambda message: message.state == People.STALE)
        frames = cycle(_back_and_forth([encode(image) for image in turning]))
        drawn = "debug" in name and probe.listen("ormot/debug_image/compressed", CompressedImage)
        with probe.camera(compressed=encode is ros.jpeg) as camera, camera.playing(frames, RATE_HZ):
            probe.people.wait(lambda message: message.people, 120)
            time.sleep(bench.seconds / 3)
            probe.describe(f"the person who carries a sign that says {name}")
            since_s = time.time()
            time.sleep(bench.seconds)
            rate, delays = delivery(probe, since_s)
            people = median(len(message.people) for message in probe.people.messages(since_s))
            label = f"{name}, {people:.0f} people"
            yield f"{label}: messages/s", f"{rate:.1f}", "14.8"
            yield f"{label}: latency median, 99%", percentiles(delays, 50, 99), "99% in 33 ms"
            if drawn:
                images = len(drawn.messages(since_s)) / (time.time() - since_s)
                yield "Debug images/s", f"{images:.1f}", ""
                yield (
                    "Service reply: median, worst",
                    percentiles(_replies(probe), 50, 100),
                    "100 ms",
                )
                probe.node.destroy_subscription(drawn.subscription)
    yield "Memory, PSS of all processes", f"{bench.node.pss_bytes() / 1e9:.2f} GB", "2 GB"


def largest(bench: Bench) -> Iterator[Row]:
    """Stream JPEGs of the largest size, with the crowd along their horizon."""
    probe, image = bench.probe, next(footage(1, LARGEST))
    band = image[3 * LARGEST.height // 8 : 5 * LARGEST.height // 8]
    band[:] = cv2.resize(bench.crowd, band.shape[1::-1])
    still = repeat(ros.jpeg(image))
    probe.people.wait(lambda message: message.state == People.STALE)
    with probe.camera(compressed=True) as camera, camera.playing(still, RATE_HZ):
        probe.people.wait(lambda message: message.people, 120)
        since_s = time.time()
        time.sleep(bench.seconds)
        rate, delays = delivery(probe, since_s)
    label = f"{LARGEST.width}x{LARGEST.height} JPEG"
    yield f"{label}: messages/s", f"{rate:.1f}", ""
    yield f"{label}: latency median, 99%", percentiles(delays, 50, 99), ""


def panoramas(bench: Bench) -> Iterator[Row]:
    """Loop the last seven panoramas, and wait for each sentence to be right for a whole loop."""
    probe, scene = bench.probe, bench.panoramas
    frames = list(open_source(scene.path).frames())[-7:]
    ring = Ring.of(frames[0].image)
    loop = [frame for frame in _back_and_forth(frames) for _ in range(5)]
    messages = {frame.index: ros.jpeg(frame.image) for frame in frames}
    probe.people.wait(lambda message: message.state == People.STALE)
    with probe.camera(compressed=True) as camera:
        camera.wait_for_subscriber()
        since_s = time.time()
        for annotation in scene.annotations:
            labelled = annotation.scored_frames or frozenset()
            if annotation.tracks and annotation.tracks.keys() != labelled:
                continue
            probe.describe(annotation.description)
            asked_s, right = time.time(), False
            while not right and time.time() - asked_s < 2 * bench.seconds:
                loop_s = time.time()
                stamps = camera.play((messages[frame.index] for frame in loop), RATE_HZ)
                time.sleep(1 / RATE_HZ)
                shown = {
                    s: f.index for s, f in zip(stamps, loop, strict=True) if f.index in labelled
                }
                verdicts = [
                    is_exact(message, annotation, shown[ros.stamp_ns(message)], ring)
                    for message in probe.people.messages(loop_s)
                    if ros.stamp_ns(message) in shown
                ]
                right = bool(verdicts) and all(verdicts)
            result = f"{time.time() - asked_s:.0f} s" if right else "never"
            yield f"Panoramas: right for a whole loop, {annotation.description!r}", result, "60 s"
        rate, delays = delivery(probe, since_s)
    yield "Panoramas: messages/s", f"{rate:.1f}", "14"
    yield "Panoramas: latency median, 95%", percentiles(delays, 50, 95), "95% in 66 ms"


def sentence(bench: Bench) -> Iterator[Row]:
    """Change the sentence every few seconds to one whose people are already in view."""
    delays = [delay for scene in bench.videos for delay in sentence_delays(bench.probe, scene)]
    missed = f"{delays.count(math.inf)} of {len(delays)} not within {TRIAL_S:g} s"
    result = f"{median(delays):.1f} s ({missed})" if delays else "no trials"
    yield "New sentence to first right track: median", result, "2 s"


def accuracy(bench: Bench) -> Iterator[Row]:
    """Play each video once for each of its most labelled sentences, then run them offline."""
    engine = OfflineEngine(profiles.load("cpu"))
    scores: dict[str, list[tuple[Score, Score]]] = {}
    for scene in bench.videos:
        chosen = scene.annotations[: bench.sentences]
        live = [live_score(bench.probe, scene, annotation) for annotation in chosen]
        found: list[Tracks] = [{} for _ in chosen]
        for result in engine.run(scene.frames(), [one.description for one in chosen]):
            for tracks, answer in zip(found, result.answers, strict=True):
                tracks[result.index] = {person.id: person.box for person in answer.referred}
        scores[scene.path.stem] = list(zip(live, map(scene.score, chosen, found), strict=True))
    scores["pooled"] = [pair for pairs in scores.values() for pair in pairs]
    for name, pairs in scores.items():
        live_hota, offline = (pool(side)["HOTA"] for side in zip(*pairs, strict=True))
        share = f"{live_hota / offline:.0%}" if offline else "no share"
        label = f"Live HOTA / offline, {name}, {len(pairs)} sentences"
        yield label, f"{live_hota:.1f} / {offline:.1f} = {share}", "80%"


def following(bench: Bench) -> Iterator[Row]:
    """Lock on someone who leaves and comes back, live and then offline."""
    [scene] = [one for one in bench.videos if one.path.stem == "pets09"]
    [annotation] = [one for one in scene.annotations if one.description == _FOLLOWED]
    truth = {frame: box for frame, people in annotation.tracks.items() for box in people.values()}
    episode, ring = (
        Episode(min(truth), truth[min(truth)], truth),
        Ring.of(next(scene.frames()).image),
    )
    most = [Parameter("max_referred", value=n).to_parameter_msg() for n in (1, 0)]
    bench.probe.call("set_parameters", SetParameters, parameters=most[:1])
    bench.probe.describe(_FOLLOWED)
    answers = play(bench.probe, (frame.image for frame in scene.frames()), scene.rate_hz)
    bench.probe.call("set_parameters", SetParameters, parameters=most[1:])
    live = [next(iter(ros.referred(one[1]).values()), None) if one else None for one in answers]
    results = OfflineEngine(profiles.load("cpu")).run(scene.frames(), Follow(_FOLLOWED))
    offline = [one.referred[0].box if one.referred else None for one in results]
    (held, _, wrong), (best, *_) = (
        shares([tally(episode, dict(enumerate(boxes)), ring)]) for boxes in (live, offline)
    )
    yield "Following: held live / offline; wrong", f"{held:.0f}% / {best:.0f}%; {wrong:.1f}%", "90%"


SECTIONS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    section.__name__: section
    for section in (latency, largest, panoramas, sentence, accuracy, following)
}


def main() -> None:
    """Start one node, and run the chosen sections on it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds referring/ and jrdb/")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--seconds", type=float, default=30, help="length of a latency run")
    parser.add_argument("--sentences", type=int, default=2, help="for each video, in accuracy")
    parser.add_argument("--frames", type=int, help="play only so many of each video")
    parser.add_argument(
        "--stock-dds", action="store_true", help="publish without config/fastdds.xml"
    )
    arguments = parser.parse_args()
    if not arguments.stock_dds:
        allow_large_images()
    scenes = read_scenes(arguments.data, arguments.frames)
    folder = next(scene for scene in scenes if scene.path.is_dir())
    videos = [scene for scene in scenes if scene.path.is_file()]
    crowded = next((arguments.data / "jrdb").glob("*/images/image_stitched/*"))
    crowd = next(open_source(crowded).frames()).image
    keep_dds_private()
    rows: list[Row] = []
    started_s = time.time()
    try:
        with ros.Probe() as probe, ros.NodeProcess(probe.namespace) as node:
            bench = Bench(
                probe, node, crowd, folder, videos, arguments.seconds, arguments.sentences
            )
            rows += start(bench, started_s)
            for name in arguments.only:
                rows += SECTIONS[name](bench)
            rows += stop(bench)
    finally:
        print(tabulate(rows, ("measure", "result", "target"), tablefmt="github"))


def _thickened(bench: Bench) -> Image:
    """Fill a panorama with strips of the people whom the node sees in the real one."""
    probe, ring = bench.probe, Ring.of(bench.crowd)
    probe.people.wait(lambda message: message.state == People.STALE)
    still = repeat(ros.jpeg(bench.crowd))
    with probe.camera(compressed=True) as camera, camera.playing(still, RATE_HZ):
        probe.people.wait(lambda message: message.people, 120)
        time.sleep(3)
        boxes = as_boxes([person.box for person in probe.people.wait().people])
    slim = boxes[sizes(boxes)[:, 0] < ring.width / PEOPLE]
    strips = np.hstack(
        [ring.columns(bench.crowd, int(x1) - 8, int(x2) + 8) for x1, _, x2, _ in slim]
    )
    return np.tile(strips, (1, math.ceil(ring.width / strips.shape[1]), 1))[:, : ring.width]


def _back_and_forth(items: Sequence[Any]) -> list[Any]:
    return [*items, *items[-2:0:-1]]


def _replies(probe: ros.Probe) -> Floats:
    delays = []
    for number in range(20):
        time.sleep(0.11)
        asked_s = time.perf_counter()
        probe.describe(f"the person with {number} bags")
        delays.append(time.perf_counter() - asked_s)
    return np.array(delays)


if __name__ == "__main__":
    main()
