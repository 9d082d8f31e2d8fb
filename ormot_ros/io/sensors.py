"""A picture joined with what the robot's other sensors gave at its stamp."""

from collections import deque
from dataclasses import replace

import numpy as np

from ormot_ros.frame import Frame
from ormot_ros.io.records import Reading, Sweep
from ormot_ros.io.rig import Placement, Rig
from ormot_ros.settings.camera import CameraSettings

_KEPT_SWEEPS = 8
_MOST_LIDARS = 16
# People walk on, so an older sweep shows where they were.
_REACH_S = 0.2
_PATIENCE_S = 1.0


class Sensors:
    """Serves the node and recordings alike."""

    def __init__(self, settings: CameraSettings) -> None:
        self.rig = Rig(settings)
        self._sweeps: dict[tuple[str, str], deque[Sweep]] = {}
        self._used_s: dict[tuple[str, str], float] = {}

    def add(self, reading: Reading) -> None:
        """Take a reading."""
        if not isinstance(reading, Sweep):
            self.rig.add(reading)
        elif (lidar := (reading.topic, reading.frame_id)) in self._sweeps or len(
            self._sweeps
        ) < _MOST_LIDARS:
            self._sweeps.setdefault(lidar, deque(maxlen=_KEPT_SWEEPS)).append(reading)

    def complete(self, frame: Frame, image_frame: str, stamp_s: float) -> tuple[Frame, Placement]:
        """Give a frame its pose, points and mounting. `stamp_s` is on the other sensors' clock."""
        camera = self.rig.place(image_frame, stamp_s)
        clouds, warnings = [], list(camera.mounting.warnings)
        for lidar, sweeps in self._sweeps.items():
            sweep = min(sweeps, key=lambda each: abs(each.stamp_s - stamp_s))
            is_timely = abs(sweep.stamp_s - stamp_s) <= _REACH_S
            used_s = self._used_s.setdefault(lidar, stamp_s)
            matrix = self.rig.into(camera, sweep.frame_id, sweep.stamp_s) if is_timely else None
            if matrix is not None:
                clouds.append(sweep.moved(matrix))
                self._used_s[lidar] = stamp_s
            elif is_timely or abs(stamp_s - used_s) > _PATIENCE_S:
                cause = (
                    f"TF does not join its frame {sweep.frame_id!r} to the camera"
                    if is_timely
                    else f"no sweep is stamped within {_REACH_S:g} s of the image"
                )
                warnings.append(f"the lidar on {sweep.topic} is not used, because {cause}")
        mounting = replace(camera.mounting, warnings=tuple(dict.fromkeys(warnings)))
        points = np.concatenate(clouds, axis=1).T if clouds else None
        return replace(frame, pose=camera.pose, points=points, mounting=mounting), camera
