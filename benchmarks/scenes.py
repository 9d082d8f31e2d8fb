"""Labelled scenes played into the live node, and the score of what it published."""

import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from ormot_ros.msg import People

from benchmarks.probe import Probe, raw, referred, stamp_ns
from ormot_ros.evaluation.annotations import Annotation, Tracks, read_annotations
from ormot_ros.evaluation.metrics import SAME_PERSON_IOU, Score, score, without_ignored
from ormot_ros.frame import Floats, Frame, Image
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.io.sources import open_source

TRIAL_S = 7.0
IN_VIEW_BEFORE_S = 2.0


@dataclass(frozen=True)
class Playback:
    """A video or a folder of panoramas, with its sentences, the most labelled first."""

    path: Path
    annotations: list[Annotation]
    limit: int | None
    speed: float = 1.0

    @property
    def rate_hz(self) -> float:
        """Frames a second."""
        return open_source(self.path).rate_hz * self.speed

    def frames(self) -> Iterator[Frame]:
        """Decode the scene, up to its limit."""
        return islice(open_source(self.path).frames(), self.limit)

    def score(self, annotation: Annotation, found: Tracks) -> Score:
        """Score the frames in `found`, which must hold the empty ones too."""
        ring = Ring.of(next(self.frames()).image)
        return score(
            annotation.tracks, without_ignored(annotation, found, ring), ring, found.keys()
        )


def read_scenes(data: Path, limit: int | None = None) -> list[Playback]:
    """Read every scene under `data`, the most labelled first."""
    annotations = sorted(read_annotations(data / "referring/annotations"), key=_boxes, reverse=True)
    paths = {path.stem: path for path in (data / "referring/scenes").iterdir()}
    return [
        Playback(paths[name], [a for a in annotations if a.scene == name], limit)
        for name in dict.fromkeys(annotation.scene for annotation in annotations)
    ]


def play(
    probe: Probe, images: Iterable[Image], rate_hz: float
) -> list[tuple[float, People] | None]:
    """Play after a silence. Give each frame's answer, if any, after its arrival time."""
    probe.people.wait(lambda message: message.state == People.STALE)
    since_s = time.time()
    with probe.camera() as camera:
        camera.wait_for_subscriber()
        stamps = camera.play(map(raw, images), rate_hz)
        time.sleep(0.5)
    answers = {stamp_ns(arrival[1]): arrival for arrival in probe.people.arrivals(since_s)}
    return [answers.get(stamp) for stamp in stamps]


def live_score(probe: Probe, scene: Playback, annotation: Annotation) -> Score:
    """Score what the node publishes in real time. An unanswered frame has no tracks."""
    probe.describe(annotation.description)
    # Decoded beforehand, so that the camera takes nothing from the node's cores.
    answers = play(probe, [frame.image for frame in scene.frames()], scene.rate_hz)
    found = {index: referred(answer[1]) if answer else {} for index, answer in enumerate(answers)}
    return scene.score(annotation, found)


def is_exact(message: People, annotation: Annotation, index: int, ring: Ring) -> bool:
    """Tell whether a frame's answer is the labelled people alone, or a settled nobody."""
    wanted = len(annotation.tracks.get(index, {}))
    if not wanted:
        return bool(message.state == People.NO_MATCH)
    return _hits(message, annotation, index, ring) == len(referred(message)) == wanted


def sentence_delays(probe: Probe, scene: Playback) -> Iterator[float]:
    """Give the time from each new sentence to its first right track, or infinity.

    Each trial takes the least used of the sentences that mean someone all through it.
    """
    length, before = (round(seconds * scene.rate_hz) for seconds in (TRIAL_S, IN_VIEW_BEFORE_S))
    trials: list[tuple[int, Annotation, float, int]] = []

    def images() -> Iterator[Image]:
        for frame in scene.frames():
            if frame.index and frame.index % length == 0:
                span = set(range(frame.index - before, frame.index + length))
                used = Counter(trial[1].path for trial in trials)
                fit = [one for one in scene.annotations if span <= one.tracks.keys()]
                if fit := [one for one in fit if not trials or one is not trials[-1][1]]:
                    chosen, asked_s = min(fit, key=lambda one: used[one.path]), time.time()
                    revision = probe.describe(chosen.description).revision
                    trials.append((frame.index, chosen, asked_s, revision))
            yield frame.image

    probe.describe("")
    ring = Ring.of(next(scene.frames()).image)
    answers = play(probe, images(), scene.rate_hz)
    for first, annotation, asked_s, revision in trials:
        times = (
            answer[0] - asked_s
            for index, answer in islice(enumerate(answers), first, first + length)
            if answer and answer[1].revision == revision
            if _hits(answer[1], annotation, index, ring)
        )
        yield next(times, math.inf)


def _hits(message: People, annotation: Annotation, index: int, ring: Ring) -> int:
    truth = as_boxes(list(annotation.tracks.get(index, {}).values()))
    found = as_boxes(list(referred(message).values()))
    return int((ring.iou(truth, found) >= SAME_PERSON_IOU).any(axis=1).sum())


def _boxes(annotation: Annotation) -> int:
    return sum(map(len, annotation.tracks.values()))


def delivery(probe: Probe, since_s: float) -> tuple[float, Floats]:
    """Give the rate of ~/tracks, and the time from each frame's sending to its answer's arrival."""
    delays = [at - stamp_ns(message) / 1e9 for at, message in probe.tracks.arrivals(since_s)]
    times = [at for at, _ in probe.tracks.arrivals(since_s)]
    return (len(times) - 1) / (times[-1] - times[0]), np.array(delays)


def percentiles(delays_s: Floats, *percents: float) -> str:
    """Word some percentiles of times."""
    return ", ".join(f"{1000 * value:.0f}" for value in np.percentile(delays_s, percents)) + " ms"
