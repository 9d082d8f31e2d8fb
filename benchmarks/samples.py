"""Inputs of any size, made from footage and people that nothing was tuned on."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rosbags import rosbag1
from rosbags.typesys import Stores, get_typestore

from examples.footage import pedestrians
from ormot_ros.engine.jobs import Request
from ormot_ros.frame import Floats, Image
from ormot_ros.geometry.ring import Ring, around
from ormot_ros.io.limits import MAX_HEIGHT, MAX_WIDTH
from ormot_ros.io.sources import open_source
from ormot_ros.io.tracks import Row, TrackBox
from ormot_ros.tracking.track import Detections

PANORAMA = Ring(3760, 480)
LARGEST = Ring(MAX_WIDTH, MAX_HEIGHT)
RATE_HZ = 15


def footage(count: int, ring: Ring | None = None) -> Iterator[Image]:
    """Give frames of real pedestrians, repeated side by side and downwards to fill a size."""
    for frame in islice(open_source(pedestrians()).frames(), count):
        height, width = frame.image.shape[:2]
        size = ring or Ring(width, height)
        copies = (-(-size.height // height), -(-size.width // width), 1)
        yield np.ascontiguousarray(np.tile(frame.image, copies)[: size.height, : size.width])


def jpeg(image: Image) -> bytes:
    """Encode an image as a camera driver would."""
    return cv2.imencode(".jpg", image)[1].tobytes()


def crowd(people: int, frames: int, ring: Ring = PANORAMA) -> Iterator[Floats]:
    """Give each frame's boxes of people who walk round the ring, each at their own pace."""
    random = np.random.default_rng(0)
    places = random.uniform((0, ring.height * 0.3), (ring.width, ring.height * 0.7), (people, 2))
    extents = random.uniform(60, 160, (people, 1)) * (0.35, 1)
    steps = random.uniform(-3, 3, (people, 1)) * (1, 0)
    for frame in range(frames):
        yield ring.normalise(around(places + frame * steps, extents))


def write_bag(path: Path, jpegs: Iterable[bytes]) -> Path:
    """Write a ROS 1 bag with one camera."""
    store, kind = get_typestore(Stores.ROS1_NOETIC), "sensor_msgs/msg/CompressedImage"
    with rosbag1.Writer(path) as bag:
        camera = bag.add_connection("/camera/compressed", kind, typestore=store)
        for index, data in enumerate(jpegs):
            time_ns = 10**9 + index * 10**9 // RATE_HZ
            stamp = store.types["builtin_interfaces/msg/Time"](*divmod(time_ns, 10**9))
            header = store.types["std_msgs/msg/Header"](index, stamp, "camera")
            message = store.types[kind](header, "jpeg", np.frombuffer(data, np.uint8))
            bag.write(camera, time_ns, store.serialize_ros1(message, kind))
    return path


def write_dataset(folder: Path, *, sentences: int, frames: int, people: int) -> Path:
    """Write one scene under `scenes/`, its `annotations/`, and a perfect tracker's `tracks/`."""
    for part in ("scenes", "annotations", "tracks"):
        (folder / part / "walk").mkdir(parents=True)
    picture = jpeg(next(footage(1, PANORAMA)))
    for frame in range(frames):
        (folder / f"scenes/walk/{frame:06}.jpg").write_bytes(picture)
    walk = [
        tuple(TrackBox(person, tuple(box), 1.0) for person, box in enumerate(boxes.tolist()))
        for boxes in crowd(people, frames)
    ]
    labels = {
        frame: [{"id": one.id, "bbox": one.bbox} for one in tracks]
        for frame, tracks in enumerate(walk)
    }
    text = "".join(Row(frame, 0, "", tracks).mot() for frame, tracks in enumerate(walk))
    for number in range(sentences):
        description = f"People in group {number} who walk past the robot."
        annotation = {"scene_id": "walk", "description": description, "annotations": labels}
        (folder / f"annotations/walk/{number}.json").write_text(json.dumps(annotation))
        (folder / f"tracks/walk/{number}.txt").write_text(text)
    return folder


class GivenBoxes:
    """A runner in the models' place, which answers each job with `found`."""

    found: Detections

    def is_free(self) -> bool:
        """Say yes."""
        return True

    def submit(self, request: Request[Any, Any]) -> None:
        """Answer at once."""
        request.accept(self.found)
