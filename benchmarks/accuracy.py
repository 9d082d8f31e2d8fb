"""Accuracy on referring sentences and on everyone, beside the per-frame baseline and OC-SORT."""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path

from tabulate import tabulate

from ormot_ros.evaluation import report
from ormot_ros.evaluation.annotations import Annotation, read_annotations
from ormot_ros.evaluation.metrics import pool
from ormot_ros.evaluation.runs import track_annotations
from ormot_ros.evaluation.scenes import open_scenes
from ormot_ros.evaluation.store import default_folder
from ormot_ros.settings import profiles

OCSORT = {"tracking.association": "ocsort"}
RUNS = {
    "cpu": ("cpu", {}),
    "baseline": ("baseline", {}),
    "cpu+ocsort": ("cpu", OCSORT),
    "baseline+ocsort": ("baseline", OCSORT),
}
POOLED = "Pooled HOTA"
MEAN = "Mean HOTA over the sentences that match someone"
FALSE_ALARMS = "Frames with a track when nobody matches (%)"
EVERYONE = "Tracking everyone: HOTA"
TARGETS = {
    POOLED: "45 or more",
    MEAN: "36 or more",
    FALSE_ALARMS: "2 or less",
    EVERYONE: "55 or more",
}
SCENE_TARGET = "35 or more"


def measure(
    run: str,
    sentences: Sequence[Annotation],
    everyone: Sequence[Annotation],
    data: Path,
    cache: Path,
) -> dict[str, float | None]:
    """Track a scene's sentences and "All people." in one pass, and score the two apart."""
    profile, changes = RUNS[run]
    annotations = [*sentences, *everyone]
    scenes = open_scenes(data / "referring/scenes", annotations)
    tracked = track_annotations(annotations, scenes, profiles.load(profile, changes=changes), cache)
    scores = {one.path: scenes[one.scene].score(one, found) for one, found in tracked}
    summary = report.summarise([(one, scores[one.path]) for one in sentences])
    return {
        POOLED: summary["pooled"]["HOTA"],
        **{f"Pooled {name}": summary["pooled"][name] for name in ("DetA", "AssA")},
        **{f"HOTA on `{name}`": scene["HOTA"] for name, scene in summary["scenes"].items()},
        MEAN: summary["mean_hota"],
        FALSE_ALARMS: summary["false_alarm_percent"],
        EVERYONE: pool(scores[one.path] for one in everyone)["HOTA"] if everyone else None,
    }


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds referring/")
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=list(RUNS)[:3])
    parser.add_argument("--scene", help="measure on this scene alone")
    parser.add_argument("--cache", type=Path, default=default_folder(), help="as for ormot eval")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ormot_ros").setLevel(logging.INFO)
    sentences, everyone = (
        [
            annotation
            for annotation in read_annotations(arguments.data / "referring" / folder)
            if arguments.scene in (None, annotation.scene)
        ]
        for folder in ("annotations", "everyone")
    )
    if not sentences:
        parser.error(f"no sentence is on the scene {arguments.scene}")
    columns = [
        measure(run, sentences, everyone, arguments.data, arguments.cache) for run in arguments.runs
    ]
    rows = [
        [
            name,
            *(column[name] for column in columns),
            SCENE_TARGET if name.startswith("HOTA on") else TARGETS.get(name, ""),
        ]
        for name in columns[0]
    ]
    print(tabulate(rows, ["measure", *arguments.runs, "target"], tablefmt="github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
