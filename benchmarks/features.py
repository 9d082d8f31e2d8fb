"""Times the lock, lidar, TF, video and unwrapping without the models, on small and large inputs."""

import math
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from tabulate import tabulate

from benchmarks.lenses import through_two_lenses
from benchmarks.lidars import sweep
from benchmarks.samples import PANORAMA, RATE_HZ, GivenBoxes, crowd, footage
from benchmarks.streams import packets
from benchmarks.timing import seconds
from ormot_ros import Follow
from ormot_ros.engine.core import Engine
from ormot_ros.engine.optics import Optics
from ormot_ros.engine.task import Wanted
from ormot_ros.frame import Frame, Points
from ormot_ros.geometry.projection import projection_of
from ormot_ros.geometry.ring import Ring
from ormot_ros.io import packets as video
from ormot_ros.io.records import Sweep, Transform
from ormot_ros.io.sensors import Sensors
from ormot_ros.io.sources import open_source
from ormot_ros.settings import profiles
from ormot_ros.settings.camera import CameraSettings
from ormot_ros.tracking.colour import signatures
from ormot_ros.tracking.track import Detections

Timings: TypeAlias = Iterator[tuple[str, str, float]]
"""What was timed, on what, and the seconds that one frame took."""
_FRAMES = 30


def engine(factor: int) -> Timings:
    """Step the engine as the API does, with each person's box and colours given."""
    people, image = 10 * factor, next(footage(1, PANORAMA))
    walk = [
        Detections(boxes, np.ones(people), signatures(image, PANORAMA, boxes))
        for boxes in crowd(people, _FRAMES)
    ]

    def run(wanted: list[Wanted], points: Points | None = None) -> float:
        given = GivenBoxes()
        stepper = Engine(profiles.load("cpu", files=["jrdb"]), given, given)
        stepper.ask(dict(enumerate(wanted)))

        def play() -> None:
            for index, given.found in enumerate(walk):
                stepper.step(Frame.checked(index, index / RATE_HZ, image, None, points))

        return seconds(play) / _FRAMES

    size = f"{people} people"
    yield "A frame through the engine", size, run(["all people"])
    locks: list[Wanted] = [Follow(box=tuple(box)) for box in walk[0].boxes[:factor].tolist()]
    yield "With locks", f"{size}, {factor} lock(s)", run(locks)
    cloud = sweep(rings_deg=np.linspace(-15, 15, 8 * factor).tolist())
    yield "With a lidar", f"{size}, {len(cloud):,} points", run(["all people"], cloud)


def sensors(factor: int) -> Timings:
    """Take a frame's worth of TF at 100 Hz and a sweep, and place the camera."""
    links, buffer = 10 * factor, Sensors(CameraSettings())
    names = ["odom", "base_link", "camera", *map(str, range(links))]
    points, frame = sweep().T.copy(), Frame(0, 0.0, next(footage(1, PANORAMA)))
    stamps_s = iter(np.arange(0, 100, 0.01).tolist())

    def take() -> None:
        for _ in range(100 // RATE_HZ):
            stamp_s = next(stamps_s)
            for number, child in enumerate(names[1:], 1):
                parent = names[number // 2]
                buffer.add(Transform(0, stamp_s, parent, child, (0, 0, 1), (0, 0, 0, 1)))
        buffer.add(Sweep(0, stamp_s - 0.05, names[-1], points))
        buffer.complete(frame, "camera", stamp_s)

    yield "TF, and moving a sweep", f"{links} moving frames", seconds(take, 9)


def cameras(factor: int) -> Timings:
    """Decode and unwrap a dual fisheye."""
    side = round(608 * math.sqrt(factor) / 16) * 16
    images = [through_two_lenses(each, side) for each in footage(10, Ring(2 * side, side))]
    size, optics = f"{2 * side}x{side}", Optics(CameraSettings(projection="dual_fisheye"))
    frame = Frame(0, 0.0, images[0])
    yield "Unwrapping a dual fisheye", size, seconds(lambda: optics.upright(frame), 9)
    yield "Telling the projection", size, seconds(lambda: projection_of(images[0]), 9)
    for codec, decoder in (("h264", "h264"), ("h265", "hevc")):
        stream = [data for _, data in packets(images, codec)]
        yield f"Decoding {codec} packets", size, seconds(_decoding(decoder, stream)) / len(stream)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a.hevc")).write_bytes(b"".join(stream))
        source = open_source(path)
        yield "Reading an h265 file", size, seconds(lambda: list(source.frames())) / len(stream)


def _decoding(codec: str, stream: list[bytes]) -> Callable[[], Any]:
    decoder = video.PacketDecoder[None]()
    return lambda: [
        video.pixels(f) for data in stream for f, _ in decoder.decode(codec, data, 0, None)
    ]


def main() -> None:
    """Print the table."""
    rows = [
        (name, small, 1000 * small_s, large, 1000 * large_s, large_s / small_s)
        for section in (engine, sensors, cameras)
        for (name, small, small_s), (_, large, large_s) in zip(section(1), section(10), strict=True)
    ]
    headers = "work", "small input", "ms a frame", "ten times larger", "ms a frame", "growth"
    print(tabulate(rows, headers, "github", ".1f"))


if __name__ == "__main__":
    main()
