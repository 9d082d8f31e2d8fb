"""A crowded 3760×480 ring with labels, made of the labelled videos side by side."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.samples import PANORAMA, RATE_HZ
from ormot_ros.evaluation.annotations import Annotation, Tracks, read_annotations
from ormot_ros.frame import Image
from ormot_ros.io.sources import open_source
from ormot_ros.result import Box

FRAMES = 300
SENTENCES = (
    "the man in a red polo shirt",
    "a man in a white shirt and black trousers",
    "women in black dresses",
    "The man wearing a red and navy jacket.",
    "The blonde woman in a black coat.",
)
"""Each means people in one of the videos, and nobody in the others."""
_TURN_PX = 300
_IDS = 1000


@dataclass(frozen=True)
class _Part:
    scene: str
    start_s: float
    width: int


_PARTS = (
    _Part("mall", 0, 920),
    _Part("pets09", 0, 640),
    _Part("eth-sunnyday", 0, 640),
    _Part("mall", 10, 920),
    _Part("pets09", 60, 640),
)


def write_ring(data: Path, path: Path) -> dict[str, Annotation]:
    """Write 20 s of video, and give the labels of `SENTENCES` on it."""
    annotations = [
        one
        for one in read_annotations(data / "referring/annotations")
        if one.description in SENTENCES
    ]
    labels = {one.description: replace(one, tracks={}, ignored={}) for one in annotations}
    strips, left = [], _TURN_PX
    for number, part in enumerate(_PARTS):
        source = open_source(data / f"referring/scenes/{part.scene}.mp4")
        indices = [int((part.start_s + n / RATE_HZ) * source.rate_hz + 0.01) for n in range(FRAMES)]
        images = {each.index: each.image for each in source.frames() if each.index in indices}
        height, width = images[indices[0]].shape[:2]
        strips.append(_strip([images[index] for index in indices], part.width))
        scale = np.tile([part.width / width, PANORAMA.height / height], 2)
        for one in (one for one in annotations if one.scene == part.scene):
            own = labels[one.description]
            for theirs, ours in ((one.tracks, own.tracks), (one.ignored, own.ignored)):
                _copy(theirs, ours, indices, number, width, scale, left)
        left += part.width
    _write(path, (np.roll(np.hstack(each), _TURN_PX, axis=1) for each in zip(*strips, strict=True)))
    return labels


def _write(path: Path, images: Iterator[Image]) -> None:
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", RATE_HZ, {"crf": "16", "preset": "veryfast"})
        stream.width, stream.height = PANORAMA.width, PANORAMA.height
        for image in images:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        file.mux(stream.encode())


def _strip(images: list[Image], width: int) -> Iterator[Image]:
    """Undo the videos' roll, so that nobody is cut in two."""
    for image in images:
        unrolled = np.roll(image, image.shape[1] // 2, axis=1)
        yield np.asarray(cv2.resize(unrolled, (width, PANORAMA.height)), np.uint8)


def _copy(
    theirs: Tracks,
    ours: Tracks,
    indices: list[int],
    part: int,
    width: int,
    scale: np.ndarray,
    left: int,
) -> None:
    for frame, index in enumerate(indices):
        for person, (x1, y1, x2, y2) in theirs.get(index, {}).items():
            shift = ((x1 + x2) / 2 + width / 2) % width - (x1 + x2) / 2
            box = np.array([max(x1 + shift, 0), y1, min(x2 + shift, width), y2]) * scale
            placed: Box = tuple(PANORAMA.normalise(box + np.array([left, 0] * 2))[0].tolist())
            ours.setdefault(frame, {})[part * _IDS + person] = placed
