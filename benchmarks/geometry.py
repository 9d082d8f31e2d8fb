"""How right the geometry is, on JRDB's labelled boxes. No model runs.

Bearing, range and the sentences of place are scored against the positions in metres of
`bytes-cafe`. Walking is scored against JRDB's action labels where the robot stands still.
"""

import argparse
import csv
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from tabulate import tabulate

from ormot_ros.frame import Pose
from ormot_ros.geometry.camera import Camera, wrapped
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.geometry.trajectory import Trajectory
from ormot_ros.language.query import Subject
from ormot_ros.language.reader import read
from ormot_ros.result import Box
from ormot_ros.settings import profiles
from ormot_ros.settings.camera import CameraSettings

Row = tuple[str, str, str]
_RING = Ring(3760, 480)
_RATE_HZ = 15
_AT_REST = Pose(0.0, 0.0, 0.0)
_NEAR_M = 8
# A robot is still if three in four boxes labelled sitting or standing shift less in a second.
_STILL_PX = 10


@dataclass(frozen=True)
class Label:
    """One labelled box, with its position or its actions."""

    frame: int
    id: int
    box: Box
    bearing_deg: float = math.nan
    range_m: float = math.nan
    actions: frozenset[str] = frozenset()


Truth = Callable[[Label, Sequence[Label]], bool]


def _sector(middle_deg: float, reach_deg: float) -> Truth:
    return lambda label, _: abs(math.remainder(label.bearing_deg - middle_deg, 360)) < reach_deg


def _between(least_m: float, most_m: float) -> Truth:
    return lambda label, _: least_m < label.range_m < most_m


_DIRECTIONS: dict[str, Truth] = {
    "people on the left": _sector(90, 85),
    "people on the right": _sector(-90, 85),
    "people in front of the robot": _sector(0, 60),
    "people behind the robot": _sector(180, 60),
    **{f"people at {hour} o'clock": _sector(-30 * hour, 18) for hour in range(1, 13)},
}
_DISTANCES: dict[str, Truth] = {
    "people within two metres": _between(0, 2),
    "people within three metres": _between(0, 3),
    "people within five metres": _between(0, 5),
    "people between 2 and 4 metres away": _between(2, 4),
    "people more than six metres away": _between(6, math.inf),
    "the nearest person": lambda label, others: label is min(others, key=lambda o: o.range_m),
}


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds jrdb/")
    folder = parser.parse_args().data / "jrdb"
    jrdb = profiles.load("cpu", files=["jrdb"]).camera
    cafe = read_labels(folder / "bytes-cafe/tracks.csv")
    sequences = {path.stem: read_labels(path) for path in sorted(folder.glob("labels-1hz/*.csv"))}
    still = {name: labels for name, labels in sequences.items() if _robot_is_still(labels)}
    paths = [path for path in sorted(folder.glob("boxes-15hz/*.txt")) if path.stem in still]
    detected = [_detections(path, still[path.stem]) for path in paths]
    rows = [
        *_errors(cafe, jrdb),
        *_places(cafe, jrdb, "", "0.9 or more"),
        *_places(cafe, CameraSettings(), ", default camera", ""),
        ("Sequences with a still robot", f"{len(still)} of {len(sequences)}", ""),
        *_motions(list(still.values()), jrdb, ""),
        *_motions(list(still.values()), CameraSettings(), ", default camera"),
        *_motions(detected, jrdb, f", a tracker's boxes on {len(detected)} of them"),
    ]
    print(tabulate(rows, ["measure", "result", "target"], "github", disable_numparse=True))


def read_labels(path: Path) -> list[Label]:
    """Read a table of boxes with positions or with actions."""
    labels = []
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            placed = "x_m" in row
            keys = ("bb_left", "bb_top", "bb_width", "bb_height") if placed else "xywh"
            x, y, width, height = (float(row[key]) for key in keys)
            label = Label(int(row["frame"]), int(row["track_id"]), (x, y, x + width, y + height))
            if placed:
                x, y = float(row["x_m"]), float(row["y_m"])
                bearing_deg = math.degrees(math.atan2(y, x))
                labels.append(replace(label, bearing_deg=bearing_deg, range_m=math.hypot(x, y)))
            else:
                labels.append(replace(label, actions=frozenset(row["actions"].split("|"))))
    return sorted(labels, key=lambda label: label.frame)


def _detections(path: Path, labels: Sequence[Label]) -> list[Label]:
    """Read a tracker's boxes, which jitter, each with the actions of the label that it covers."""
    by_frame = {frame: list(group) for frame, group in groupby(labels, lambda label: label.frame)}
    found = []
    for frame, track, x, y, width, height in np.loadtxt(path, usecols=(0, 1, 6, 7, 8, 9)).tolist():
        box = x, y, x + width, y + height
        others = by_frame.get(int(frame), [])
        overlaps = _RING.iou(as_boxes(box), as_boxes([o.box for o in others]))[0] if others else []
        actions = others[np.argmax(overlaps)].actions if max(overlaps, default=0) > 0.5 else ()
        found.append(Label(int(frame), int(track), box, actions=frozenset(actions)))
    return found


def _played(
    labels: Sequence[Label], settings: CameraSettings
) -> Iterator[tuple[list[Label], list[Subject]]]:
    camera = Camera(settings, _RING)
    trajectories: dict[int, Trajectory] = defaultdict(lambda: Trajectory(camera))
    for frame, group in groupby(labels, key=lambda label: label.frame):
        present = list(group)
        for label in present:
            trajectories[label.id].append(frame / _RATE_HZ, label.box, _AT_REST)
        yield present, [Subject(trajectories[label.id]) for label in present]


def _errors(labels: Sequence[Label], settings: CameraSettings) -> Iterator[Row]:
    measured = []
    for present, subjects in _played(labels, settings):
        for label, subject in zip(present, subjects, strict=True):
            at = subject.trajectory.location()
            turn = wrapped(at.bearing_rad - math.radians(label.bearing_deg))
            measured.append(
                (label.range_m, turn, at.bearing_sigma_rad, at.range_m, at.range_sigma_m)
            )
    true_m, turn, turn_sigma, range_m, range_sigma = np.array(measured, dtype=float).T
    near, miss = true_m < _NEAR_M, np.abs(range_m - true_m)
    yield "Median bearing error", f"{np.degrees(np.median(np.abs(turn))):.2f}°", "1.5° or less"
    yield "Median range error, under 8 m", f"{np.median((miss / true_m)[near]):.1%}", "10% or less"
    yield "Median range error, 8 m and over", f"{np.median((miss / true_m)[~near]):.1%}", ""
    for name, sigmas in (
        ("Bearings", np.abs(turn) / turn_sigma),
        ("Ranges under 8 m", (miss / range_sigma)[near]),
        ("Ranges of 8 m and over", (miss / range_sigma)[~near]),
    ):
        shares = f"{np.mean(sigmas < 1):.0%}, {np.mean(sigmas < 2):.0%}"
        yield f"{name} within one and two sigma", shares, "near 68%, 95%"


def _places(
    labels: Sequence[Label], settings: CameraSettings, note: str, target: str
) -> Iterator[Row]:
    truths = _DIRECTIONS | _DISTANCES
    queries = {sentence: read(sentence) for sentence in truths}
    pairs: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for present, subjects in _played(labels, settings):
        for sentence, truth in truths.items():
            scores = queries[sentence].score(subjects)
            pairs[sentence] += zip((truth(p, present) for p in present), scores > 0.5, strict=True)
    for name, group in (("direction", _DIRECTIONS), ("distance", _DISTANCES)):
        pooled = [pair for sentence in group for pair in pairs[sentence]]
        yield f"F1 of {len(group)} {name} sentences, pooled{note}", _f1(pooled), target
    if target:
        yield from ((f'F1 of "{sentence}"', _f1(pairs[sentence]), "") for sentence in _DISTANCES)


def _robot_is_still(labels: Sequence[Label]) -> bool:
    resting = [label for label in labels if label.actions & {"sitting", "standing"}]
    shifts = [
        abs(after.box[0] + after.box[2] - before.box[0] - before.box[2]) / 2
        for before, after in pairwise(sorted(resting, key=lambda label: (label.id, label.frame)))
        if (after.id, after.frame) == (before.id, before.frame + _RATE_HZ)
    ]
    return bool(np.percentile(shifts, 75) < _STILL_PX)


def _motions(
    sequences: Sequence[Sequence[Label]], settings: CameraSettings, note: str
) -> Iterator[Row]:
    queries = {"walking": read("people walking"), "standing": read("people standing")}
    pairs: dict[tuple[str, bool], list[tuple[bool, bool]]] = defaultdict(list)
    for labels in sequences:
        for present, subjects in _played(labels, settings):
            for label, subject in zip(present, subjects, strict=True):
                # A track's first box has no motion to measure.
                if subject.trajectory.now.velocity_m_s and label.actions & {*queries, "sitting"}:
                    for action, query in queries.items():
                        pair = action in label.actions, query.score([subject])[0] > 0.5
                        pairs[action, "sitting" in label.actions].append(pair)
    for action in queries:
        afoot, seated = pairs[action, False], pairs[action, True]
        result = f"{_f1(afoot)} ({_f1(afoot + seated)})"
        yield f'F1 of "{action}" (with the seated too){note}', result, ""


def _f1(pairs: Sequence[tuple[bool, bool]]) -> str:
    truth, said = np.array(pairs, dtype=bool).T
    return f"{2 * (truth & said).sum() / max(truth.sum() + said.sum(), 1):.3f}"


if __name__ == "__main__":
    main()
