"""Running the package as a user has it: installed, and away from the checkout."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from support.bags import write_jrdb_bag
from support.footage import pedestrian_frames

ROOT = Path(__file__).resolve().parents[2]
SENTENCE = "the woman in a red jacket"


def copy_source(destination):
    """Copy the checkout as it stands, without what was built in it."""
    built = (".*", "__pycache__", "*.egg-info", "build", "dist", "install", "log", "out")
    return shutil.copytree(ROOT, destination, ignore=shutil.ignore_patterns(*built))


def run(*command, **options):
    """Give a command's output, and fail with that output unless it succeeds."""
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600, **options
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


@contextmanager
def running(*command, **options):
    """Run a command until the block ends, then press Ctrl-C."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGINT)
                process.wait(15)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def write_bag(path, seconds):
    """Write a ROS 1 bag with JRDB's topics, which holds still on a frame that shows SENTENCE."""
    (frame,) = pedestrian_frames(450, 451)
    # Cut to a strip, since the panorama is told from the single cameras by its shape.
    # It flickers by one level, or the node would take the camera for frozen.
    return write_jrdb_bag(
        path, [frame[160:480], frame[160:480] | 1] * (5 * seconds // 2), rate_hz=5
    )


def is_at_her(x, y):
    """Tell whether a point is the centre of the woman in that frame."""
    return abs(x - 575) < 20 and abs(y - 132) < 30


def is_her_alone(tracks):
    """Tell whether a Detection2DArray holds just her."""
    centres = [detection.bbox.center.position for detection in tracks.detections]
    return len(centres) == 1 and is_at_her(centres[0].x, centres[0].y)
