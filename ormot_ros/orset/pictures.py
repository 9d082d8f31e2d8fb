"""The pictures behind the review page: a film of the scene, and each person's keyframes."""

from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from pydantic import BaseModel

from ormot_ros.errors import OrmotError
from ormot_ros.evaluation.annotations import Annotation
from ormot_ros.evaluation.scenes import Scene
from ormot_ros.evaluation.store import footage_digest
from ormot_ros.frame import Image
from ormot_ros.geometry.ring import Ring
from ormot_ros.io.atomic import write_text
from ormot_ros.orset.keyframes import find_keyframes, keyframes_of_track
from ormot_ros.orset.review import Review
from ormot_ros.result import Box

_FILM_PERIOD_S = 0.25
_FILM_WIDTH = 1880
_CROP_MARGIN = 1.4


class Still(BaseModel):
    """One frame of the film, with each person's box cut at the seam."""

    frame: int
    boxes: dict[int, list[Box]]


class Pictures(BaseModel):
    """What has been cut from a scene. `views` holds each person's candidate keyframes."""

    source: str
    width: int
    height: int
    last_frame: int
    keyframes: list[int]
    film: list[Still]
    views: dict[int, list[int]]


def cut_pictures(scene: Scene, ring: Ring, review: Review, *, views: int) -> Pictures:
    """Write the pictures, unless an earlier run did so for the same footage and labels."""
    labels, manifest = review.labels, review.work / "pictures.json"
    source = footage_digest(scene.source.path, scene.topic, labels.tracks, ring, views)
    if manifest.exists():
        earlier = Pictures.model_validate_json(manifest.read_bytes())
        if earlier.source == source:
            return earlier
    keyframes = find_keyframes(scene.frames("keyframes"))
    chosen = {
        person: keyframes_of_track(keyframes, frames, views)
        for person, frames in frames_by_person(labels).items()
    }
    film, cut = _cut(scene, ring, review, chosen)
    pictures = Pictures(
        source=source,
        width=ring.width,
        height=ring.height,
        last_frame=max(labels.tracks),
        keyframes=sorted(keyframes),
        film=film,
        views=dict(sorted(cut.items())),
    )
    write_text(manifest, pictures.model_dump_json())
    return pictures


def frames_by_person(labels: Annotation) -> dict[int, list[int]]:
    """Give the frames in which each person is labelled, in order."""
    frames = defaultdict(list)
    for frame, people in sorted(labels.tracks.items()):
        for person in people:
            frames[person].append(frame)
    return dict(sorted(frames.items()))


def read_view(work: Path, person: int, frame: int) -> Image:
    """Load the crop of someone at one of their keyframes."""
    path = _view_path(work, person, frame)
    image = cv2.imdecode(np.fromfile(path, dtype=np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        raise OrmotError(f"{path} is damaged; delete {work / 'pictures.json'} to cut it again")
    return np.asarray(image, dtype=np.uint8)


def _cut(
    scene: Scene, ring: Ring, review: Review, views: dict[int, list[int]]
) -> tuple[list[Still], dict[int, list[int]]]:
    """Give the film, and the views that were cut: a spoilt frame gives none."""
    labels, work = review.labels, review.work
    (work / "pictures").mkdir(exist_ok=True)
    film, due_s, cut = [], -np.inf, defaultdict(list)
    scale = min(1.0, _FILM_WIDTH / ring.width)
    for frame in scene.frames("pictures"):
        people = labels.tracks.get(frame.index, {})
        shown = [person for person in people if frame.index in views[person]]
        for person in shown:
            crop = ring.crop(frame.image, people[person], margin=_CROP_MARGIN)
            _write(_view_path(work, person, frame.index), crop)
            cut[person].append(frame.index)
        labelled = labels.scored_frames is None or frame.index in labels.scored_frames
        if shown or (labelled and frame.stamp_s >= due_s):
            due_s = frame.stamp_s + _FILM_PERIOD_S
            small = cv2.resize(frame.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            _write(work / f"pictures/frame-{frame.index}.jpg", np.asarray(small, dtype=np.uint8))
            film.append(_still(ring, frame.index, people))
    return film, cut


def _still(ring: Ring, frame: int, people: dict[int, Box]) -> Still:
    boxes = {person: ring.pieces(box).round().tolist() for person, box in people.items()}
    return Still(frame=frame, boxes=boxes)


def _view_path(work: Path, person: int, frame: int) -> Path:
    return work / f"pictures/person-{person}-{frame}.jpg"


def _write(path: Path, image: Image) -> None:
    path.write_bytes(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes())
