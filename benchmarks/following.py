"""How well a lock holds its person, and how often it takes a stranger."""

import argparse
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from tabulate import tabulate

from fitting.folds import settings_without
from ormot_ros import Follow, Tracker
from ormot_ros.evaluation.annotations import Tracks, read_annotations
from ormot_ros.evaluation.metrics import SAME_PERSON_IOU
from ormot_ros.frame import Frame, Image
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.io.sources import open_source
from ormot_ros.result import Box

_WRONG_IOU = 0.2
_MALL_HZ = 15
_CUTS = (150, 300)
_CLIPS = {"pets09": 30.0, "eth-sunnyday": 10.0}
"""The second of each video from which the mall's interruption takes ten."""
_CLIP_S = 10
_IN_VIEW_FRAMES = 15


@dataclass(frozen=True)
class Episode:
    """Lock on `box` in `frame`, and stay on the person who has `truth` for boxes.

    The labels call some of those frames `ignored`: the person is mostly hidden, or very far.
    """

    frame: int
    box: Box
    truth: Mapping[int, Box]
    ignored: frozenset[int] = frozenset()


class Shares(NamedTuple):
    """Percentages of the frames."""

    held: float
    held_with_ignored: float
    wrong: float


def tally(episode: Episode, published: Mapping[int, Box | None], ring: Ring) -> np.ndarray:
    """Give a row for each of `Shares`: the frames that it counts, and those that it is of."""
    frames = {index: box for index, box in published.items() if index >= episode.frame}
    overlaps = {
        index: ring.iou(as_boxes(box), as_boxes(episode.truth.get(index, []))).max(initial=0)
        for index, box in frames.items()
        if box is not None
    }
    held = {index for index, each in overlaps.items() if each >= SAME_PERSON_IOU}
    wrong = {index for index, each in overlaps.items() if each < _WRONG_IOU}
    shown, ignored = frames.keys() & episode.truth.keys(), episode.ignored
    pairs = (held - ignored, shown - ignored), (held, shown), (wrong, frames)
    return np.array([(len(part), len(whole)) for part, whole in pairs])


def shares(counts: Iterable[np.ndarray]) -> Shares:
    """Pool episodes."""
    parts, wholes = np.sum(list(counts), axis=0).T
    return Shares(*(100 * parts / wholes))


def follow(
    scene: str, frames: Iterable[Frame], episodes: Sequence[Episode], cache: str = ""
) -> list[np.ndarray]:
    """Run all of a scene's episodes in one pass, with weights that were fitted without it."""
    locks = [Follow(box=each.box, frame=each.frame) for each in episodes]
    tracker = Tracker(locks, settings=settings_without(scene).changed({"compute.cache": cache}))
    published: list[dict[int, Box | None]] = [{} for _ in episodes]
    for frame in frames:
        result = tracker.update(frame.image, frame.stamp_s, index=frame.index)
        for boxes, answer in zip(published, result.answers, strict=True):
            boxes[frame.index] = answer.referred[0].box if answer.referred else None
    ring = Ring.of(frame.image)
    return [tally(*pair, ring) for pair in zip(episodes, published, strict=True)]


def on_pets09(data: Path, cache: str = "") -> list[np.ndarray]:
    """Run the data's own episodes."""
    frames = open_source(data / "referring/scenes/pets09.mp4").frames()
    return follow("pets09", frames, pets09_episodes(data), cache)


def on_mall(data: Path, cache: str = "", gap_s: int = 20) -> list[np.ndarray]:
    """Run the mall's, with so much of other footage cut in."""
    gap = gap_s * _MALL_HZ
    return follow("mall", interrupted_mall(data, gap), mall_episodes(data, gap), cache)


def pets09_episodes(data: Path) -> list[Episode]:
    """Give the data's own episodes."""
    [labels] = read_annotations(data / "referring/everyone/pets09")
    entries = json.loads((data / "following/pets09.json").read_bytes())["episodes"]
    return [Episode(e["frame"], tuple(e["bbox"]), _boxes(labels.tracks, e["id"])) for e in entries]


def mall_episodes(data: Path, gap_frames: int) -> list[Episode]:
    """Lock on everyone who is in plain view for a second on both sides of a cut."""
    [labels] = read_annotations(data / "referring/everyone/mall")
    episodes = []
    for person in sorted({key for people in labels.tracks.values() for key in people}):
        seen = _boxes(labels.tracks, person)
        frames = sorted(seen)
        sides = [(sum(f < cut for f in frames), sum(f >= cut for f in frames)) for cut in _CUTS]
        if max(map(min, sides)) >= _IN_VIEW_FRAMES:
            # Half hidden, they are still the right person.
            boxes, start = _boxes(labels.ignored, person) | seen, frames[_IN_VIEW_FRAMES // 2]
            truth = {_moved(frame, gap_frames): box for frame, box in boxes.items()}
            ignored = frozenset(_moved(frame, gap_frames) for frame in boxes.keys() - seen.keys())
            episodes.append(Episode(_moved(start, gap_frames), seen[start], truth, ignored))
    return episodes


def interrupted_mall(data: Path, gap_frames: int) -> Iterator[Frame]:
    """Give the mall with a loop of other people's footage cut in, twice."""
    clips: list[Image] = []
    for frame in open_source(data / "referring/scenes/mall.mp4").frames():
        index = _moved(frame.index, gap_frames)
        clips = clips or list(_clips(data, frame.image))
        if frame.index in _CUTS:
            for number, image in enumerate(islice(cycle(clips), gap_frames), index - gap_frames):
                yield Frame(number, number / _MALL_HZ, image)
        yield replace(frame, index=index, stamp_s=index / _MALL_HZ)


def _clips(data: Path, like: Image) -> Iterator[Image]:
    for name, start_s in _CLIPS.items():
        source = open_source(data / f"referring/scenes/{name}.mp4")
        first, count = (round(seconds * source.rate_hz) for seconds in (start_s, _CLIP_S))
        frames = islice(source.frames(), first, first + count)
        images = [
            np.asarray(cv2.resize(each.image, like.shape[1::-1]), np.uint8) for each in frames
        ]
        yield from (images[n * count // (_CLIP_S * _MALL_HZ)] for n in range(_CLIP_S * _MALL_HZ))


def _moved(frame: int, gap_frames: int) -> int:
    return frame + gap_frames * sum(frame >= cut for cut in _CUTS)


def _boxes(tracks: Tracks, person: int) -> dict[int, Box]:
    return {frame: people[person] for frame, people in tracks.items() if person in people}


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds referring/ and following/")
    data = parser.parse_args().data
    runs = {"pets09": on_pets09(data)}
    runs |= {f"mall, {gap_s} s cut in": on_mall(data, gap_s=gap_s) for gap_s in (20, 180)}
    rows = [(name, len(counts), *shares(counts)) for name, counts in runs.items()]
    headers = (
        "footage",
        "episodes",
        "held % (target 80)",
        "with ignored frames",
        "wrong % (target 1)",
    )
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
