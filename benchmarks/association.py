"""Association on boxes alone: JRDB detections at 15 Hz, and ids across the seam."""

import argparse
import csv
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from tabulate import tabulate

from ormot_ros.evaluation.annotations import Tracks, collect, corners
from ormot_ros.evaluation.metrics import Score, pool, score
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.result import Box
from ormot_ros.settings import Settings
from ormot_ros.settings.options import add_settings_options, settings_from
from ormot_ros.tracking.track import Detections
from ormot_ros.tracking.tracker import RingTracker

RING = Ring(3760, 480)
RATE_HZ = 15
OFFSETS = 20
SAME_PERSON_IOU = 0.5

Row = tuple[str, str, str]


def read_csv(path: Path, box_columns: Sequence[str]) -> Tracks:
    """Read labelled tracks, whose boxes are a corner and a size."""
    with path.open(newline="") as file:
        return collect(
            (
                int(row["frame"]),
                int(row["track_id"]),
                corners(*(float(row[c]) for c in box_columns)),
            )
            for row in csv.DictReader(file)
        )


def read_kitti(path: Path) -> Tracks:
    """Read OmniTrack's output."""
    rows = map(str.split, path.read_text().splitlines())
    return collect((int(row[0]), int(row[1]), corners(*map(float, row[6:10]))) for row in rows)


def track(settings: Settings, detections: Tracks, frames: Sequence[int]) -> Tracks:
    """Give our tracker the boxes without their ids."""
    tracker = RingTracker(settings.tracking, RING)
    found: Tracks = {}
    for frame in frames:
        # Sorted, because the files list boxes by id, which would leak it.
        boxes = RING.normalise(sorted(detections.get(frame, {}).values()))
        tracker.predict(frame / RATE_HZ)
        tracker.update(Detections(boxes, np.ones(len(boxes))))
        found[frame] = {one.id: _box(one.box) for one in tracker.visible()}
    return found


def score_sequence(settings: Settings, path: Path) -> tuple[Score, Score]:
    """Score our ids, and OmniTrack's own, for the same boxes."""
    truth = read_csv(path.parents[1] / "labels-1hz" / f"{path.stem}.csv", "xywh")
    theirs = read_kitti(path)
    ours = track(settings, theirs, range(max(truth) + 1))
    return score(truth, ours, RING, truth), score(truth, theirs, RING, truth)


def score_offset(settings: Settings, labels: Tracks, offset: int) -> tuple[float, list[bool]]:
    """Roll the panorama; give the HOTA, and for each seam crossing whether the id survived."""
    shift = (offset, 0, offset, 0)
    truth = {
        frame: {
            person: _box(RING.normalise(np.add(box, shift))[0]) for person, box in people.items()
        }
        for frame, people in labels.items()
    }
    found = track(settings, truth, sorted(truth))
    return pool([score(truth, found, RING, truth)])["HOTA"], list(_crossings(truth, found))


def motion_rows(settings: Settings, data: Path, workers: ProcessPoolExecutor) -> list[Row]:
    """Measure association on real detections."""
    paths = sorted((data / "jrdb/boxes-15hz").glob("*.txt"))
    pairs = list(workers.map(partial(score_sequence, settings), paths))
    ours, theirs = (pool(scores) for scores in zip(*pairs, strict=True))
    return [
        (
            f"JRDB `boxes-15hz`, motion only: {name}",
            f"{ours[name]:.1f} (OmniTrack's own ids: {theirs[name]:.1f})",
            target,
        )
        for name, target in (("AssA", "34 or more"), ("DetA", "no loss"), ("HOTA", ""))
    ]


def seam_rows(settings: Settings, data: Path, workers: ProcessPoolExecutor) -> list[Row]:
    """Measure what the seam costs, wherever it is put."""
    columns = ("bb_left", "bb_top", "bb_width", "bb_height")
    labels = read_csv(data / "jrdb/bytes-cafe/tracks.csv", columns)
    offsets = range(0, RING.width, RING.width // OFFSETS)
    results = list(workers.map(partial(score_offset, settings, labels), offsets))
    hotas = [hota for hota, _ in results]
    kept = [survived for _, crossings in results for survived in crossings]
    return [
        (
            f"Ids kept through a seam crossing, `bytes-cafe` at {OFFSETS} offsets",
            f"{np.mean(kept):.1%} ({sum(kept)} of {len(kept)})",
            "99%",
        ),
        (
            "Spread of HOTA across the offsets",
            f"{np.ptp(hotas):.2f} ({min(hotas):.1f} to {max(hotas):.1f})",
            "1 or less",
        ),
    ]


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds jrdb/")
    parser.add_argument("--only", choices=("motion", "seam"), help="measure one half")
    add_settings_options(parser)
    parser.set_defaults(profile="cpu")
    arguments = parser.parse_args()
    settings = settings_from(arguments)
    rows = []
    with ProcessPoolExecutor() as workers:
        for name, measure in (("motion", motion_rows), ("seam", seam_rows)):
            if arguments.only in (None, name):
                rows += measure(settings, arguments.data, workers)
    print(tabulate(rows, ("measure", "result", "target"), tablefmt="github"))


def _box(values: ArrayLike) -> Box:
    x1, y1, x2, y2 = as_boxes(values)[0].tolist()
    return x1, y1, x2, y2


def _crossings(truth: Tracks, found: Tracks) -> Iterator[bool]:
    """Follow everyone who has an id and whose centre passes the seam by the next frame."""
    given = {frame: _ids_given(truth[frame], found[frame]) for frame in truth}
    for before, after in pairwise(sorted(truth)):
        for person in given[before].keys() & truth[after].keys():
            a, b = truth[before][person], truth[after][person]
            step = (a[0] + a[2]) / 2 % RING.width - (b[0] + b[2]) / 2 % RING.width
            if abs(step) > RING.width / 2:
                yield given[after].get(person) == given[before][person]


def _ids_given(people: dict[int, Box], tracks: dict[int, Box]) -> dict[int, int]:
    iou = RING.iou(as_boxes(list(people.values())), as_boxes(list(tracks.values())))
    persons, ids = list(people), list(tracks)
    pairs = zip(*linear_sum_assignment(iou, maximize=True), strict=True)
    return {persons[i]: ids[j] for i, j in pairs if iou[i, j] >= SAME_PERSON_IOU}


if __name__ == "__main__":
    main()
