"""The range of the people detected in JRDB's one frame with lidar, with it and without."""

import argparse
from pathlib import Path

import numpy as np
from pypcd4.pypcd4 import PointCloud
from tabulate import tabulate

from benchmarks.geometry import read_labels
from benchmarks.samples import PANORAMA
from ormot_ros import Tracker
from ormot_ros.geometry.ring import as_boxes
from ormot_ros.io.records import Sweep
from ormot_ros.io.sources import jrdb, open_source
from ormot_ros.settings import profiles

_NEAR_M = 8
_SAME_PERSON_IOU = 0.4


def main() -> None:
    """Print each person's error, and the medians."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds jrdb/")
    folder = parser.parse_args().data / "jrdb/bytes-cafe"
    image = next(open_source(next(folder.glob("images/image_stitched/*"))).frames()).image
    labels = [one for one in read_labels(folder / "tracks.csv") if not one.frame]
    sweeps = (
        Sweep(0, 0, "", PointCloud.from_path(file).numpy(("x", "y", "z")).T, topic)
        for file in folder.glob("pointclouds/*/000000.pcd")
        for topic in [f"{file.parent.name}/velodyne_points"]
    )
    cloud = np.hstack([jrdb.in_camera_frame(sweep).points for sweep in sweeps]).T
    tracker, ranges_m = Tracker(settings=profiles.load("cpu", files=["jrdb"])), []
    for points in (None, cloud):
        tracker.reset("all people")
        people = tracker.update(image, 0.0, points=points).people
        ranges_m.append([person.location.range_m for person in people])
    boxes = (as_boxes([one.box for one in each]) for each in (people, labels))
    rows, columns = PANORAMA.match(next(boxes), next(boxes), _SAME_PERSON_IOU)
    true_m = np.array([one.range_m for one in labels])[columns]
    table = np.vstack([true_m, np.abs(np.array(ranges_m, float)[:, rows] - true_m)]).T[
        true_m < _NEAR_M
    ]
    headers = "range (m)", "the camera's error", "with the lidars"
    print(tabulate([*table.tolist(), np.median(table, axis=0).tolist()], headers, "github", ".2f"))
    print("The last row has the medians.")


if __name__ == "__main__":
    main()
