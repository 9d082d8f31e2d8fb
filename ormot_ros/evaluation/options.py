"""The options that `ormot eval`, `annotate` and `stats` share."""

import argparse
from pathlib import Path


def add_scene_options(parser: argparse.ArgumentParser, *, required: bool = True) -> None:
    """Give a command the options that find and read the footage."""
    parser.add_argument(
        "--scenes",
        type=Path,
        required=required,
        metavar="DIR",
        help="holds a folder of images, a video or a bag for each scene; or JRDB's own folder",
    )
    parser.add_argument("--topic", help="a bag's image topic (default: the widest picture)")
    parser.add_argument(
        "--rate", type=float, metavar="HZ", help="a folder's frame numbers a second (default: 15)"
    )
