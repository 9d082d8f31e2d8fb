"""`make demo`: replay footage into the real node, tell it whom to track, and record its answer."""

import argparse
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import rclpy
from ormot_ros.msg import People
from rclpy.time import Time
from sensor_msgs.msg import CompressedImage

from examples.footage import pedestrians
from examples.loopback import keep_dds_private
from ormot_ros.errors import OrmotError
from ormot_ros.io.images import decode
from ormot_ros.io.sources import open_source
from ormot_ros.io.video import VideoWriter
from ormot_ros.ros.describe import describe
from ormot_ros.ros.session import ros_session

ORMOT = (sys.executable, "-m", "ormot_ros")
ON_REPLAY = ("-r", "image:=/replay/image", "-r", "odom:=/replay/odom", "-p", "use_sim_time:=true")
FIRST_SAMPLE_FRAME = 420
# Each sentence, after the second of the footage at which it is given.
SAMPLE_SCRIPT = [
    (0.0, "the woman in a red jacket"),
    (13.0, "keep following her"),  # She leaves the view soon after, and comes back.
    (26.0, "the man in a red and navy jacket"),
]


class Audience:
    """Prints each change in who is tracked, and records the debug image."""

    def __init__(self, video: VideoWriter, rate_hz: float) -> None:
        self.node = rclpy.create_node("ormot_demo")
        self.node.create_subscription(People, "ormot/people", self._print, 100)
        self.node.create_subscription(
            CompressedImage, "ormot/debug_image/compressed", self._record, 100
        )
        self.elapsed_s = 0.0
        self.frames = 0
        self._video, self._rate_hz = video, rate_hz
        self._start_s: float | None = None
        self._last_line = ""

    def say(self, text: str) -> None:
        """Print a line, after the time in the footage."""
        print(f"{self.elapsed_s:5.1f} s  {text}", flush=True)

    def _print(self, message: Any) -> None:
        if self._start_s is None:
            return
        referred = sorted((p for p in message.people if p.referred), key=lambda p: int(p.id))
        line = f"{message.state} {', '.join(f'#{person.id}' for person in referred)}".strip()
        if line != self._last_line:
            self.say(f"{line}  ({len(message.people)} in view)")
        self._last_line = line

    def _record(self, message: Any) -> None:
        stamp_s = Time.from_msg(message.header.stamp).nanoseconds / 1e9
        if self._start_s is None:
            self._start_s = stamp_s
        gap_s = stamp_s - self._start_s - self.elapsed_s
        self.elapsed_s += gap_s
        image = decode(message)
        # A picture stands in for those that a busy node left out, so the video keeps its pace.
        for _ in range(max(round(min(gap_s, 1.0) * self._rate_hz), 1)):
            self._video.write(image)
            self.frames += 1


def play(footage: Path, script: list[tuple[float, str]], output: Path, speed: float) -> None:
    """Run the node and the replay as a user would, and give each sentence when it is due."""
    rate_hz = open_source(footage).rate_hz
    if subprocess.call([*ORMOT, "download"]):
        raise OrmotError("the models could not be made ready")
    output.parent.mkdir(parents=True, exist_ok=True)
    with ros_session([]), VideoWriter(output, rate_hz) as video, ExitStack() as processes:
        audience = Audience(video, rate_hz)
        node = processes.enter_context(started("node", "--ros-args", *ON_REPLAY))
        options = "--wait", f"--speed={speed}", str(footage.absolute())
        replay = processes.enter_context(started("replay", *options))
        pending = list(script)
        while replay.poll() is None and node.poll() is None:
            rclpy.spin_once(audience.node, timeout_sec=0.1)
            listening = audience.node.count_publishers("ormot/people")
            if pending and listening and audience.elapsed_s >= pending[0][0]:
                _, sentence = pending.pop(0)
                try:
                    reply = f"is read as: {describe(sentence, 'ormot', timeout_s=30)}"
                except OrmotError as error:
                    reply = f"is refused: {error}"
                audience.say(f'"{sentence}" {reply}')
        if node.returncode is not None or replay.returncode or not audience.frames:
            raise OrmotError("the demo ended early, for the reason given above")
    print(f"The annotated video is {output}")


@contextmanager
def started(*arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
    """Run an `ormot` command until the block ends."""
    with subprocess.Popen([*ORMOT, *arguments]) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)


def rolled_sample(folder: Path) -> Path:
    """Write the sample video with its halves swapped."""
    print(
        "The footage is OpenCV's vtest.avi, from an ordinary camera. It is rolled sideways by\n"
        "half its width, so that people cross the image's edge as they do a 360° camera's seam.",
        flush=True,
    )
    source, path = open_source(pedestrians()), folder / "rolled.mp4"
    with VideoWriter(path, source.rate_hz) as video:
        for frame in islice(source.frames(), FIRST_SAMPLE_FRAME, None):
            video.write(np.roll(frame.image, frame.image.shape[1] // 2, axis=1))
    return path


def main() -> None:
    """Run the demo on the sample, or on the user's footage and sentence."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--input", type=Path, help="a bag, a video or a folder of images")
    parser.add_argument("--description", help="whom to track")
    parser.add_argument("--output", type=Path, default=Path("out/demo.mp4"))
    parser.add_argument("--speed", type=float, default=1.0, help="0.5 gives a slow CPU more time")
    arguments = parser.parse_args()
    own = arguments.input or arguments.description
    script = [(0.0, arguments.description or "all people")] if own else SAMPLE_SCRIPT
    keep_dds_private()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            footage = arguments.input or rolled_sample(Path(scratch))
            play(footage.expanduser(), script, arguments.output, arguments.speed)
    except (OrmotError, OSError) as error:
        sys.exit(f"demo: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
