"""People come and go, things go wrong, and the node must end alive, right and no bigger."""

import argparse
import signal
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice, product
from pathlib import Path

from tabulate import tabulate

from benchmarks.faults import INPUT_FAULTS, upset_model
from benchmarks.probe import NodeProcess, Probe, raw
from benchmarks.scenes import Playback, live_score, read_scenes
from examples.loopback import keep_dds_private
from ormot_ros.evaluation.metrics import pool
from ormot_ros.frame import Image
from ormot_ros.ros.session import allow_large_images

CALM_S = 25.0
MEMORY_GROWTH = 0.05
KEPT_HOTA = 0.8


def soak(
    probe: Probe, node: NodeProcess, scene: Playback, minutes: float
) -> Iterator[tuple[str, str, str, bool]]:
    """Score a clean pass, inject faults until the time is nearly up, and score another."""
    deadline_s = time.monotonic() + 60 * minutes
    sentences = cycle(annotation.description for annotation in scene.annotations)
    images = _endless(scene)
    probe.wait_for_models()
    began_s = time.monotonic()
    first = pool([live_score(probe, scene, scene.annotations[0])])["HOTA"]
    deadline_s -= time.monotonic() - began_s
    memory = node.pss_bytes()

    # Only once, at the start: a restart would wipe out whatever a model's process had leaked.
    with probe.camera() as camera, camera.playing(map(raw, images), scene.rate_hz):
        for part, how in product(("perception", "language"), (signal.SIGKILL, signal.SIGSTOP)):
            probe.describe(next(sentences))
            began_s = time.monotonic()
            upset_model(probe, part, how)
            yield (
                f"{how.name} to {part}: ready again",
                f"{time.monotonic() - began_s:.0f} s",
                "",
                True,
            )

    injected = recovered = 0
    for fault in cycle(INPUT_FAULTS):
        if time.monotonic() > deadline_s - CALM_S and injected >= len(INPUT_FAULTS):
            break
        fault(probe, images)
        injected += 1
        revision = probe.describe(next(sentences)).revision
        with probe.camera() as camera:
            camera.wait_for_subscriber()
            since_s = time.time()
            calm = islice(images, min(round(CALM_S * scene.rate_hz), scene.limit or sys.maxsize))
            camera.play(map(raw, calm), scene.rate_hz)
        answers = probe.people.messages(since_s)
        recovered += any(answer.people and answer.revision == revision for answer in answers)
    result = f"{recovered} of {injected}"
    yield "Input faults after which people were tracked", result, "all", recovered == injected

    last = pool([live_score(probe, scene, scene.annotations[0])])["HOTA"]
    right = last > 0 and last >= KEPT_HOTA * first
    yield (
        "Live HOTA, first and last pass",
        f"{first:.1f}, {last:.1f}",
        f"{KEPT_HOTA:.0%} kept",
        right,
    )
    growth = node.pss_bytes() / memory - 1
    result = f"{memory / 1e9:.2f} GB, then {growth:+.1%}"
    yield (
        "PSS after the first and last pass",
        result,
        f"{MEMORY_GROWTH:+.0%}",
        growth <= MEMORY_GROWTH,
    )
    alive = node.process.poll() is None
    yield "Node alive", "yes" if alive else "no", "yes", alive


def main() -> int:
    """Print the table, and fail if a target is missed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds referring/")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--frames", type=int, help="play only so many of the video")
    arguments = parser.parse_args()
    scene = next(s for s in read_scenes(arguments.data, arguments.frames) if s.path.is_file())
    keep_dds_private()
    allow_large_images()
    rows: list[tuple[str, str, str, bool]] = []
    with Probe() as probe, NodeProcess(probe.namespace, {"node.frozen_s": 2.0}) as node:
        try:
            rows += soak(probe, node, scene, arguments.minutes)
        finally:
            table = [row[:3] for row in rows]
            print(tabulate(table, ("measure", "result", "target"), tablefmt="github"))
    return 0 if all(row[3] for row in rows) else 1


def _endless(scene: Playback) -> Iterator[Image]:
    while True:
        yield from (frame.image for frame in scene.frames())


if __name__ == "__main__":
    sys.exit(main())
