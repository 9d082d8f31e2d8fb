"""Where the robot is, and where the people whom it sees are."""

from collections.abc import Sequence

from ormot_ros.frame import ORIGIN, Floats, Frame, Image
from ormot_ros.geometry import lidar, ranging
from ormot_ros.geometry.camera import Camera, wrapped
from ormot_ros.geometry.egomotion import EgoMotion
from ormot_ros.geometry.ring import Ring
from ormot_ros.identity.identity import Identity
from ormot_ros.result import Box, Person
from ormot_ros.settings.camera import CameraSettings


class Locator:
    """Call `move` and then `locate`, once a frame."""

    def __init__(self, settings: CameraSettings, ring: Ring) -> None:
        self.camera = Camera(settings, ring)
        self._height_m = self.camera.height_m
        self._ego = EgoMotion(self.camera)
        self._pose = ORIGIN

    @property
    def warning(self) -> str | None:
        """What to tell the user, if anything."""
        return self._ego.disagreement.warning

    def move(self, frame: Frame, grey: Image, foreground: Floats) -> float | None:
        """Follow the robot, and give how many pixels its turn has slid the picture, if known."""
        camera, ego = self.camera, self._ego
        camera.height_m = self._height_m or frame.mounting.height_m
        self._pose = ego.update(frame.stamp_s, grey, foreground, frame.pose)
        camera.lead_rad = ego.disagreement.lead_rad
        middle = camera.ring.width / 2
        return ego.turn_rad and ego.turn_rad / wrapped(
            camera.bearing_rad(middle) - camera.bearing_rad(middle + 1)
        )

    def locate(self, frame: Frame, people: Sequence[Identity]) -> tuple[Person, ...]:
        """Add this frame to everyone's trajectory."""
        boxes: list[Box] = [tuple(each.track.box.tolist()) for each in people]
        located = []
        for each, box, by_lidar in zip(people, boxes, self._ranges(frame, boxes), strict=True):
            each.trajectory.append(frame.stamp_s, box, self._pose, by_lidar)
            located.append(Person(each.id, box, each.trajectory.location(frame.mounting.pose)))
        return tuple(located)

    def _ranges(self, frame: Frame, boxes: Sequence[Box]) -> Sequence[ranging.Range | None]:
        camera = self.camera
        if frame.points is None or not (boxes and camera.knows_directions):
            return [None] * len(boxes)
        seen = map(camera.angular_box, boxes)
        people = [(each, ranging.estimate(each, camera.height_m)) for each in seen]
        return lidar.ranges(frame.points, people, camera.height_m)
