"""Describe a set of annotations: the paper's Table 1 and Figure 4."""

import argparse
import json
from pathlib import Path

from ormot_ros.errors import OrmotError
from ormot_ros.evaluation.options import add_scene_options


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "annotations", type=Path, metavar="ANNOTATIONS", help="a file, or any folder above some"
    )
    add_scene_options(parser, required=False)
    parser.add_argument(
        "--plots", type=Path, metavar="FILE", help="draw Figure 4 in this .png, .pdf or .svg"
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")


def run(arguments: argparse.Namespace) -> None:
    """Print the tables, and write what was asked for."""
    from ormot_ros.evaluation.annotations import read_annotations
    from ormot_ros.evaluation.scenes import open_scenes
    from ormot_ros.io.atomic import write_bytes, write_text
    from ormot_ros.orset.plots import plot
    from ormot_ros.orset.statistics import measure, render

    if arguments.plots and arguments.plots.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise OrmotError(f"--plots takes a .png, .pdf or .svg file, not {arguments.plots}")
    annotations = read_annotations(arguments.annotations)
    scenes = {}
    if arguments.scenes:
        scenes = open_scenes(arguments.scenes, annotations, arguments.topic, arguments.rate)
    statistics = measure(annotations, list(scenes.values()))
    print(render(statistics))
    if arguments.json:
        write_text(arguments.json, json.dumps(statistics, indent=2) + "\n")
    if arguments.plots:
        write_bytes(arguments.plots, plot(statistics, arguments.plots.suffix[1:].lower()))
