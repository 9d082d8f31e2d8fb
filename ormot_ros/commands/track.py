"""Track the people that sentences refer to in a bag, a video or a folder of images."""

import argparse
import signal
import time
from itertools import islice
from pathlib import Path

from ormot_ros.errors import OrmotError
from ormot_ros.settings.options import add_settings_options, settings_from


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("input", type=Path, metavar="INPUT", help="a bag, a video or a folder")
    parser.add_argument(
        "-d",
        "--description",
        action="append",
        required=True,
        metavar="TEXT",
        help="whom to track; may be repeated, and the sentences share one pass",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument("--video", action="store_true", help="also write an annotated tracks.mp4")
    parser.add_argument(
        "--everyone", action="store_true", help="also write the people who were not chosen"
    )
    parser.add_argument("--topic", help="a bag's image topic (default: the widest picture)")
    parser.add_argument(
        "--odom-topic", metavar="TOPIC", help="a bag's odometry topic (default: the busiest)"
    )
    parser.add_argument(
        "--rate", type=float, metavar="HZ", help="a folder's frame numbers a second (default: 15)"
    )
    parser.add_argument("--max-frames", type=int, metavar="N", help="stop after so many frames")
    add_settings_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Check everything that is quick to check, then track."""
    from tqdm.contrib.logging import tqdm_logging_redirect

    from ormot_ros.api import Tracker
    from ormot_ros.io.outputs import RunFolder
    from ormot_ros.io.sources import open_source
    from ormot_ros.language.reader import read

    limit = arguments.max_frames
    if limit is not None and limit < 1:
        raise OrmotError(f"--max-frames must be at least 1, not {limit}")
    descriptions = list(dict.fromkeys(arguments.description))
    readings = [read(description).reading for description in descriptions]
    source = open_source(
        arguments.input, arguments.topic, arguments.rate, odometry_topic=arguments.odom_topic
    )
    settings = settings_from(arguments)
    tracker = Tracker(descriptions, settings=settings)
    for description, reading in zip(descriptions, readings, strict=True):
        print(f"{description!r} is read as: {reading}", flush=True)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    started_s = time.monotonic()
    total = min(filter(None, (source.count, limit)), default=None)
    video_rate_hz = source.rate_hz if arguments.video else None
    with (
        RunFolder(
            arguments.out,
            video_rate_hz=video_rate_hz,
            wraps=settings.camera.wraps,
            everyone=arguments.everyone,
        ) as outputs,
        # The delay keeps the bar off the screen until there is a frame to count.
        tqdm_logging_redirect(
            islice(source.frames(), limit), total=total, unit="frame", mininterval=1, delay=1
        ) as frames,
    ):
        for frame in frames:
            result = tracker.update(frame.image, frame.stamp_s, pose=frame.pose, index=frame.index)
            outputs.write(frame.image, result)

    for description, tally in outputs.tallies.items():
        found = f"{len(tally.ids)} track(s), in {tally.frames} frame(s)" if tally.ids else "nobody"
        print(f"{description!r}: {found}")
    skipped = f", skipping {source.skipped} spoilt" if source.skipped else ""
    elapsed_s = time.monotonic() - started_s
    print(f"Wrote {outputs.count} frame(s) to {outputs.folder} in {elapsed_s:.1f} s{skipped}")
