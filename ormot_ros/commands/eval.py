"""Score our tracks, or another tracker's, against ORSet or JRDB annotations."""

import argparse
import json
import signal
from pathlib import Path

from ormot_ros.evaluation.options import add_scene_options
from ormot_ros.settings.options import add_settings_options, settings_from


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "annotations", type=Path, metavar="ANNOTATIONS", help="a file, or any folder above some"
    )
    add_scene_options(parser)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the scores here")
    parser.add_argument(
        "--flat-iou", action="store_true", help="JRDB's official IoU, which does not wrap"
    )
    parser.add_argument(
        "--tracks",
        type=Path,
        metavar="PATH",
        help="score this MOTChallenge text, a file or a folder, and run no model",
    )
    parser.add_argument(
        "--first-frame",
        type=int,
        default=1,
        metavar="N",
        help="the number that --tracks gives to frame 0 (default: 1)",
    )
    parser.add_argument(
        "--cache",
        type=Path,
        metavar="DIR",
        help="where finished runs are kept (default: ~/.cache/ormot_ros/eval)",
    )
    add_settings_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Check every annotation and scene, then track and score."""
    from ormot_ros.evaluation.annotations import read_annotations

    annotations = read_annotations(arguments.annotations)

    from ormot_ros.evaluation import report
    from ormot_ros.evaluation.mot import read_tracks
    from ormot_ros.evaluation.scenes import open_scenes
    from ormot_ros.evaluation.store import default_folder
    from ormot_ros.io.atomic import write_text

    scenes = open_scenes(arguments.scenes, annotations, arguments.topic, arguments.rate)
    if arguments.tracks and arguments.profile == "auto":
        arguments.profile = "cpu"  # No model will run, so spare the probe of the GPU.
    settings = settings_from(arguments)
    if arguments.tracks:
        tracked = read_tracks(annotations, scenes, arguments.tracks, arguments.first_frame)
    else:
        from ormot_ros.evaluation.runs import track_annotations

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        cache = arguments.cache or default_folder()
        tracked = track_annotations(annotations, scenes, settings, cache)
    wraps = settings.camera.wraps and not arguments.flat_iou
    summary = report.summarise(
        [(one, scenes[one.scene].score(one, found, wraps=wraps)) for one, found in tracked]
    )
    print(report.render(summary))
    if arguments.json:
        made_by = str(arguments.tracks) if arguments.tracks else None
        summary |= {
            "iou": "wrapping" if wraps else "flat",
            "tracks": made_by,
            "settings": None if made_by else settings.values(),
        }
        write_text(arguments.json, json.dumps(summary, indent=2) + "\n")
