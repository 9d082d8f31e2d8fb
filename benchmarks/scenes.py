"""Labelled scenes played into the live node, and the score of what it published."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ormot_ros.msg import People

from benchmarks.probe import Probe, raw, referred, stamp_ns
from ormot_ros.evaluation.annotations import Annotation, Tracks, read_annotations
from ormot_ros.evaluation.metrics import Score, score
from ormot_ros.frame import Frame, Image
from ormot_ros.geometry.ring import Ring
from ormot_ros.io.sources import open_source


@dataclass(frozen=True)
class Scene:
    """A video or a folder of panoramas, with its sentences, the most labelled first."""

    path: Path
    annotations: list[Annotation]
    limit: int | None

    @property
    def rate_hz(self) -> float:
        """Frames a second."""
        return open_source(self.path).rate_hz

    def frames(self) -> Iterator[Frame]:
        """Decode the scene, up to its limit."""
        return islice(open_source(self.path).frames(), self.limit)

    def score(self, annotation: Annotation, found: Tracks) -> Score:
        """Score the frames in `found`, which must hold the empty ones too."""
        ring = Ring.of(next(self.frames()).image)
        return score(annotation.tracks, found, ring, found.keys())


def read_scenes(data: Path, limit: int | None = None) -> list[Scene]:
    """Read every scene under `data`, the most labelled first."""
    annotations = sorted(read_annotations(data / "referring/annotations"), key=_boxes, reverse=True)
    paths = {path.stem: path for path in (data / "referring/scenes").iterdir()}
    return [
        Scene(paths[name], [a for a in annotations if a.scene == name], limit)
        for name in dict.fromkeys(annotation.scene for annotation in annotations)
    ]


def play(
    probe: Probe, images: Iterable[Image], rate_hz: float
) -> list[tuple[float, People] | None]:
    """Play to a node with no tracks. Give each frame's answer, if any, after its arrival time."""
    probe.people.wait(lambda message: message.state == People.STALE)
    since_s = time.time()
    with probe.camera() as camera:
        camera.wait_for_subscriber()
        stamps = camera.play(map(raw, images), rate_hz)
        time.sleep(0.5)
    answers = {stamp_ns(arrival[1]): arrival for arrival in probe.people.arrivals(since_s)}
    return [answers.get(stamp) for stamp in stamps]


def live_score(probe: Probe, scene: Scene, annotation: Annotation) -> Score:
    """Score what the node publishes in real time. An unanswered frame has no tracks."""
    probe.describe(annotation.description)
    answers = play(probe, (frame.image for frame in scene.frames()), scene.rate_hz)
    found = {index: referred(answer[1]) if answer else {} for index, answer in enumerate(answers)}
    return scene.score(annotation, found)


def _boxes(annotation: Annotation) -> int:
    return sum(map(len, annotation.tracks.values()))
