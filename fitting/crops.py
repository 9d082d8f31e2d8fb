"""PA-100K's pedestrians, none of whom is from a scored scene."""

import zipfile
from pathlib import Path

import cv2
import numpy as np

from ormot_ros.frame import Image


def pedestrian_crops(data: Path) -> list[Image]:
    """Read them from the folder that holds attributes/."""
    with zipfile.ZipFile(data / "attributes/pa100k.zip") as files:
        encoded = (np.frombuffer(files.read(name), np.uint8) for name in sorted(files.namelist()))
        return [np.asarray(cv2.imdecode(each, cv2.IMREAD_COLOR)) for each in encoded]
