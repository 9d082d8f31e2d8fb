"""Publish a bag, a video or a folder of images under /replay, with /clock."""

import argparse
import math
from contextlib import closing, suppress
from pathlib import Path

from ormot_ros.errors import OrmotError


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("input", type=Path, help="a ROS 1 or ROS 2 bag, a video or a folder")
    parser.add_argument("--topic", help="a bag's image topic; the default is its panorama")
    parser.add_argument("--rate", type=float, metavar="HZ", help="a folder's frames a second")
    parser.add_argument("--speed", type=float, default=1.0, help="2 plays twice as fast")
    parser.add_argument("--loop", action="store_true", help="start again at the end")
    parser.add_argument("--wait", action="store_true", help="start when the models are ready")
    parser.add_argument("--node", default="ormot", help="the node to wait for, with its namespace")


def run(arguments: argparse.Namespace) -> None:
    """Play to the end, or until Ctrl-C, which is how a loop ends."""
    if not 0 < arguments.speed < math.inf:
        raise OrmotError(f"--speed must be above 0, not {arguments.speed:g}")
    from ormot_ros.io.sources import open_source
    from ormot_ros.ros.replay import Replay
    from ormot_ros.ros.session import allow_large_images, ros_session

    source = open_source(arguments.input, arguments.topic, arguments.rate)
    allow_large_images()
    with (
        suppress(KeyboardInterrupt),
        ros_session(arguments.ros_args),
        closing(Replay(source)) as replay,
    ):
        if arguments.wait:
            replay.wait_for_models(arguments.node)
        replay.play(speed=arguments.speed, loop=arguments.loop)
