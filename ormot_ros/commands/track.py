"""Track the people that sentences refer to in a bag, a video or a folder of images."""

import argparse
import signal
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ormot_ros.errors import OrmotError
from ormot_ros.follow import Follow
from ormot_ros.settings.options import add_settings_options, settings_from


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("input", type=Path, metavar="INPUT", help="a bag, a video or a folder")
    parser.add_argument(
        "-d",
        "--description",
        action="append",
        dest="wanted",
        metavar="TEXT",
        help="whom to track; this and the next two may be repeated and mixed, and share one pass",
    )
    parser.add_argument(
        "--follow",
        action="append",
        dest="wanted",
        type=Follow,
        metavar="TEXT",
        help="lock on one person whom the sentence means",
    )
    parser.add_argument(
        "--follow-box",
        action="append",
        dest="wanted",
        type=_boxed,
        metavar="FRAME,X1,Y1,X2,Y2",
        help="lock on whoever is in this box on this frame",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument("--video", action="store_true", help="also write an annotated tracks.mp4")
    parser.add_argument(
        "--everyone", action="store_true", help="also write the people who were not chosen"
    )
    parser.add_argument(
        "--cache", metavar="DIR", help="keep what no sentence changes here, for the next question"
    )
    parser.add_argument("--topic", help="a bag's image topic (default: the widest picture)")
    parser.add_argument(
        "--odom-topic", metavar="TOPIC", help="a bag's odometry topic (default: the busiest)"
    )
    parser.add_argument(
        "--lidar-topic",
        action="append",
        metavar="TOPIC",
        help="a bag's lidar topic, which may be repeated; '' is none (default: all)",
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
    from ormot_ros.io.ahead import read_ahead
    from ormot_ros.io.outputs import RunFolder
    from ormot_ros.io.sources import open_source

    limit = arguments.max_frames
    if limit is not None and limit < 1:
        raise OrmotError(f"--max-frames must be at least 1, not {limit}")
    wanted = _distinct(arguments.wanted or ())
    source = open_source(
        arguments.input,
        arguments.topic,
        arguments.rate,
        odometry_topic=arguments.odom_topic,
        lidar_topics=arguments.lidar_topic,
    )
    settings = settings_from(arguments)
    if arguments.cache:
        settings = settings.changed({"compute.cache": arguments.cache})
    tracker = Tracker(list(wanted.values()), settings=settings)
    for description, reading in zip(wanted, tracker.readings, strict=True):
        print(f"{description!r} is read as: {reading}", flush=True)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    started_s = time.monotonic()
    total = min(filter(None, (source.count, limit)), default=None)
    video_rate_hz = source.rate_hz if arguments.video else None
    with (
        RunFolder(
            arguments.out,
            video_rate_hz=video_rate_hz,
            everyone=arguments.everyone,
        ) as outputs,
        # The delay keeps the bar off the screen until there is a frame to count.
        tqdm_logging_redirect(
            read_ahead(islice(source.frames(settings.camera), limit)),
            total=total,
            unit="frame",
            mininterval=1,
            delay=1,
        ) as frames,
    ):
        for frame in frames:
            outputs.write(frame.image, tracker.step(frame))

    for description, tally in outputs.tallies.items():
        found = f"{len(tally.ids)} track(s), in {tally.frames} frame(s)" if tally.ids else "nobody"
        print(f"{description!r}: {found}")
    skipped = f", skipping {source.skipped} spoilt" if source.skipped else ""
    elapsed_s = time.monotonic() - started_s
    print(f"Wrote {outputs.count} frame(s) to {outputs.folder} in {elapsed_s:.1f} s{skipped}")


def _boxed(text: str) -> Follow:
    try:
        frame, *corners = text.split(",")
        x1, y1, x2, y2 = map(float, corners)
        return Follow(text, box=(x1, y1, x2, y2), frame=int(frame))
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"it takes FRAME,X1,Y1,X2,Y2, not {text!r}") from error
    except OrmotError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _distinct(requests: Iterable[str | Follow]) -> dict[str, str | Follow]:
    """Give each request once, by the text that names its rows and its file."""
    wanted: dict[str, str | Follow] = {}
    for one in requests:
        text = one if isinstance(one, str) else one.description
        if wanted.setdefault(text, one) != one:
            raise OrmotError(f"{text!r} is given both to track and to follow; reword one of them")
    if not wanted:
        raise OrmotError("say whom to track, with -d, --follow or --follow-box")
    return wanted
