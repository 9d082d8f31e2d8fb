"""Accuracy on referring sentences and on everyone, each scene with weights fitted without it."""

import argparse
import json
import logging
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from tabulate import tabulate

from fitting.folds import settings_without
from ormot_ros.evaluation.annotations import Annotation, Tracks, read_annotations
from ormot_ros.evaluation.metrics import Score, false_alarm_percent, mean_hota, pool
from ormot_ros.evaluation.runs import track_annotations
from ormot_ros.evaluation.scenes import Scene, open_scenes
from ormot_ros.evaluation.store import default_folder
from ormot_ros.io.atomic import write_text

SCORES = Path(__file__).with_name("scores.json")
RUNS: dict[str, tuple[str, dict[str, object]]] = {
    "cpu": ("cpu", {}),
    "baseline": ("baseline", {}),
    "ocsort": ("cpu", {"tracking.association": "ocsort"}),
}
MEAN = "Mean HOTA"
_POOR_HOTA = 10
_TOLERATED_DROP = 2


def tracked(
    annotations: Sequence[Annotation], data: Path, run: str, cache: Path
) -> Iterator[tuple[Annotation, Scene, Tracks]]:
    """Track each scene's sentences in one pass."""
    profile, changes = RUNS[run]
    for name, scene in open_scenes(data / "referring/scenes", annotations).items():
        own = [one for one in annotations if one.scene == name]
        settings = settings_without(name, profile).changed(changes)
        for annotation, found in track_annotations(own, {name: scene}, settings, cache):
            yield annotation, scene, found


def summary(sentences: Sequence[Score], everyone: Sequence[Score]) -> dict[str, float | None]:
    """Give one row of the table."""
    each = [pool([one])["HOTA"] for one in sentences if one.true_boxes]
    row = {
        "Sentences": len(each),
        MEAN: mean_hota(sentences),
        f"Under {_POOR_HOTA}": sum(hota < _POOR_HOTA for hota in each),
        "Pooled HOTA": pool(sentences)["HOTA"],
        "False alarms (%)": false_alarm_percent(sentences),
        "Everyone": fmean(pool([one])["HOTA"] for one in everyone) if everyone else None,
    }
    return {name: value and round(value, 1) for name, value in row.items()}


def main() -> None:
    """Print the table, and fail if a scene has fallen below its committed score."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds referring/")
    parser.add_argument("--run", choices=RUNS, default="cpu")
    parser.add_argument("--scene", help="measure on this scene alone")
    parser.add_argument("--cache", type=Path, default=default_folder(), help="as for ormot eval")
    parser.add_argument("--record", action="store_true", help=f"write the table to {SCORES.name}")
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
    runs = tracked([*sentences, *everyone], arguments.data, arguments.run, arguments.cache)
    scores = {one.path: scene.score(one, found) for one, scene, found in runs}

    def row(scene: str | None) -> dict[str, float | None]:
        return summary(
            *(
                [scores[one.path] for one in group if scene in (None, one.scene)]
                for group in (sentences, everyone)
            )
        )

    table = {name: row(name) for name in dict.fromkeys(one.scene for one in sentences)}
    if not arguments.scene:
        table["all"] = row(None)
    print(tabulate([{"Scene": name} | each for name, each in table.items()], "keys", "github"))
    if arguments.run == "cpu":
        _compare(table, record=arguments.record)


def _compare(table: dict[str, dict[str, float | None]], *, record: bool) -> None:
    committed = json.loads(SCORES.read_bytes())
    if record:
        write_text(SCORES, json.dumps(committed | table, indent=2) + "\n")
        return
    for name, row in table.items():
        if name in committed and committed[name][MEAN] - (row[MEAN] or 0) >= _TOLERATED_DROP:
            sys.exit(f"The mean HOTA on {name} fell from {committed[name][MEAN]} to {row[MEAN]}")


if __name__ == "__main__":
    main()
