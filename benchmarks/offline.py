"""Times `ormot track` beside the per-frame baseline, and as the crowd and the bag grow."""

import argparse
import multiprocessing
import tempfile
import time
import tracemalloc
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from statistics import median
from typing import TypeAlias

import numpy as np
from tabulate import tabulate

from benchmarks.samples import PANORAMA, RATE_HZ, GivenBoxes, crowd, footage, jpeg, write_bag
from benchmarks.scenes import read_scenes
from benchmarks.timing import ormot, seconds
from ormot_ros import Tracker
from ormot_ros.engine.core import Engine
from ormot_ros.frame import Frame
from ormot_ros.io.outputs import RunFolder
from ormot_ros.io.sources import open_source
from ormot_ros.settings import profiles
from ormot_ros.tracking.track import Detections

Rows: TypeAlias = Iterator[tuple[str, str, str]]
SECTIONS = ("speed", "help", "crowd", "bag")
_WALKING = "people who are walking"


@dataclass(frozen=True)
class Job:
    """The first frames of a scene, and the sentences to track in them."""

    scene: Path
    frames: int
    descriptions: Sequence[str]
    stride: int = 1


def speed(data: Path, frames: int, baseline_frames: int) -> Rows:
    """Compare one sentence with the baseline on each scene, and ten sentences with one."""
    scenes = read_scenes(data)
    ours, theirs = [], []
    for scene in scenes:
        sentence = [scene.annotations[0].description]
        count = min(open_source(scene.path).count or frames, frames)
        ours.append(Job(scene.path, count, sentence))
        sampled = min(count, baseline_frames)
        theirs.append(Job(scene.path, sampled, sentence, stride=count // sampled))
    ten = Job(
        ours[0].scene, ours[0].frames, [one.description for one in scenes[0].annotations[:10]]
    )
    start_s, (*ours_s, ten_s) = _in_a_new_process("cpu", [*ours, ten])
    their_start_s, theirs_s = _in_a_new_process("baseline", theirs)

    yield "Start-up and model loading", f"{start_s:.1f} s against {their_start_s:.1f} s", ""
    for job, time_s, short, short_s in zip(ours, ours_s, theirs, theirs_s, strict=True):
        # The baseline starts afresh on every frame, so an even sample gives its time for all.
        their_s, name = (
            short_s * job.frames / short.frames,
            f"{job.scene.stem}, {job.frames} frames",
        )
        yield f"{name}, models loaded", _beside(job.frames, time_s, their_s), "10x"
        whole = _beside(job.frames, start_s + time_s, their_start_s + their_s)
        yield f"{name}, with start-up", whole, ""
    growth = f"{ten_s:.1f} s against {ours_s[0]:.1f} s: {ten_s / ours_s[0]:.2f}x"
    yield f"{len(ten.descriptions)} sentences against one, models loaded", growth, "at most 2x"


def help_time() -> Rows:
    """Time the quickest command."""
    yield "ormot --help", f"{median(ormot('--help').seconds for _ in range(5)):.2f} s", "0.3 s"


def crowd_growth(frames: int) -> Rows:
    """Run the engine on ten times the people, with their boxes given in place of the models."""
    (few_s, few_mb), (many_s, many_mb) = (_track_crowd(people, frames) for people in (30, 300))
    times = f"{1000 * many_s:.1f} against {1000 * few_s:.1f} ms a frame: {many_s / few_s:.1f}x"
    yield "300 people against 30, engine's time", times, "at most 10x"
    memory = f"{many_mb:.1f} against {few_mb:.1f} MB: {many_mb / few_mb:.1f}x"
    yield "300 people against 30, engine's peak memory", memory, "at most 10x"


def bag_growth(frames: int) -> Rows:
    """Run the whole command on a bag, and on one ten times as long."""
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (frames // 10, frames):
            bag = write_bag(Path(folder, f"{count}.bag"), map(jpeg, footage(count)))
            options = ("-d", _WALKING, "--profile", "cpu", "--out", folder)
            costs.append(ormot("track", bag, *options))
    short, long = costs
    ratios = f"{long.seconds / short.seconds:.1f}x, {long.megabytes / short.megabytes:.2f}x"
    name = f"A bag of {frames} frames against {frames // 10}, time and memory"
    yield name, f"{long} against {short}: {ratios}", "at most 10x"


def _beside(frames: int, ours_s: float, theirs_s: float) -> str:
    return (
        f"{frames / ours_s:.2f} against {frames / theirs_s:.2f} frames/s: {theirs_s / ours_s:.1f}x"
    )


def _in_a_new_process(profile: str, jobs: Sequence[Job]) -> tuple[float, list[float]]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_time_jobs, profile, jobs, time.time()).result()


def _time_jobs(profile: str, jobs: Sequence[Job], launched_s: float) -> tuple[float, list[float]]:
    tracker = Tracker(profile=profile)

    def run(job: Job) -> float:
        source = open_source(job.scene)
        with (
            tempfile.TemporaryDirectory() as out,
            RunFolder(Path(out), video_rate_hz=None) as outputs,
        ):
            frames = islice(source.frames(), 0, job.frames * job.stride, job.stride)
            tracker.reset(job.descriptions)
            started_s = time.perf_counter()
            for frame in frames:
                outputs.write(frame.image, tracker.update(frame.image, frame.stamp_s))
            return time.perf_counter() - started_s

    # Models load when first needed, so start-up is what a first short run takes beyond a second.
    first = Job(jobs[0].scene, min(jobs[0].frames, 5), jobs[0].descriptions)
    run(first)
    start_s = time.time() - launched_s - run(first)
    times_s = []
    for job in jobs:
        run(replace(job, frames=1))  # The first frame of a new size finishes the models' loading.
        times_s.append(run(job))
    return start_s, times_s


def _track_crowd(people: int, frames: int) -> tuple[float, float]:
    walk, image = list(crowd(people, frames)), next(footage(1, PANORAMA))

    def run() -> None:
        given = GivenBoxes()
        engine = Engine(profiles.load("cpu", files=["jrdb"]), given, given)
        engine.ask({0: _WALKING})
        for index, boxes in enumerate(walk):
            given.found = Detections(boxes, np.ones(people))
            engine.step(Frame(index, index / RATE_HZ, image))

    time_s = seconds(run) / frames
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return time_s, peak / 1e6


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds referring/")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--frames", type=int, default=150, help="most frames of one run")
    parser.add_argument("--baseline-frames", type=int, default=8, help="the same for the baseline")
    arguments = parser.parse_args()
    sections = {
        "speed": speed(arguments.data, arguments.frames, arguments.baseline_frames)
        if arguments.data
        else iter([("Beside the baseline", "skipped: needs --data", "10x")]),
        "help": help_time(),
        "crowd": crowd_growth(min(arguments.frames, 45)),
        "bag": bag_growth(arguments.frames),
    }
    rows = [row for name in arguments.only for row in sections[name]]
    print(tabulate(rows, ("Measure", "Result", "Target"), tablefmt="github"))


if __name__ == "__main__":
    main()
