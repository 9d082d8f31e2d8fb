"""A frame's way from the camera's topic to the published tracks."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from geometry_msgs.msg import PointStamped
from rclpy.node import Node
from std_msgs.msg import Header

from ormot_ros.engine.live import LiveEngine
from ormot_ros.errors import OrmotError
from ormot_ros.follow import Follow
from ormot_ros.frame import Frame
from ormot_ros.io.rig import Placement
from ormot_ros.io.stamps import Stamps, seconds
from ormot_ros.result import Answer, Setup, State
from ormot_ros.ros import diagnostics
from ormot_ros.ros.finder import Finder
from ormot_ros.ros.follower import Follower
from ormot_ros.ros.inputs import Inputs
from ormot_ros.ros.meter import Meter
from ormot_ros.ros.publishers import Publishers
from ormot_ros.ros.reception import Received, Reception, RepeatWatch
from ormot_ros.ros.subscription import ImageSubscription
from ormot_ros.ros.timers import every
from ormot_ros.settings import Settings

_log = logging.getLogger(__name__)
# About what it takes to match a crowd's detections and carry them to the present.
_IMMINENT_S = 0.02


class Pipeline:
    """What runs while the node is active."""

    def __init__(
        self,
        node: Node,
        engine: LiveEngine,
        publishers: Publishers,
        settings: Settings,
        follower: Follower,
    ) -> None:
        self.settings = settings
        self.finder, self.follower = Finder(engine), follower
        self._node = node
        self._engine = engine
        self._publishers = publishers
        self._indices = count()
        self._stamps = Stamps()
        self._reception, self._repeats = Reception(), RepeatWatch()
        self._setup = Setup(projection="", height_m=settings.camera.height_m)
        self._camera: Placement | None = None
        self._meter = Meter()
        self._diagnostics = diagnostics.Diagnostics(node.get_fully_qualified_name())
        self._frame_id = ""
        self._was_ready = False
        self._last_frame_s: float | None = None
        self._arrival_s = self._period_s = 0.0
        self._images = ImageSubscription(node, self._on_messages, self._meter)
        self._inputs = Inputs(node, settings)
        self._timers = [
            every(node, 0.1, self._watch),
            every(node, 0.5, self._announce),
            every(node, 1.0, self._report),
        ]

    def close(self) -> None:
        """End the goals, leave the camera, and withdraw the tracks."""
        self.finder.close()
        self.follower.close()
        self._images.close()
        self._inputs.close()
        for timer in self._timers:
            self._node.destroy_timer(timer)
        self._withdraw()

    def expects_a_frame(self) -> bool:
        """Tell whether the next frame is so near that other work would hold it up."""
        until_s = self._arrival_s + self._period_s - time.monotonic()
        return abs(until_s) < min(_IMMINENT_S, self._period_s / 3)

    def pointed_at(self, point: PointStamped) -> Follow:
        """Give the request for whoever is at a point, which may be in any frame that TF knows."""
        frame, at, camera = point.header.frame_id.lstrip("/"), point.point, self._camera
        if camera is None:
            raise OrmotError("there has been no frame yet, so nobody stands at a point")
        x, y = at.x, at.y
        if frame != (level_frame := self._publishers.spatial(self._header()).frame_id):
            matrix = self._inputs.sensors.rig.into(camera, frame, camera.stamp_s)
            if matrix is None:
                raise OrmotError(f"TF does not join {frame!r} to the camera's {level_frame!r}")
            x, y, *_ = (matrix @ (at.x, at.y, at.z, 1)).tolist()
        return Follow(f"the person at x {at.x:.1f} m, y {at.y:.1f} m", point_m=(x, y))

    def _on_messages(self, messages: Sequence[Any]) -> None:
        arrival_s = time.monotonic()
        self._arrival_s, self._period_s = arrival_s, arrival_s - self._arrival_s
        try:
            if received := self._reception.newest(messages):
                self._answer(received, arrival_s)
        except OrmotError as error:
            self._meter.spoil(str(error))
        except Exception as error:  # Whatever one frame holds, the robot needs the next.
            if (cause := f"an unexpected {error!r:.200}") != self._meter.spoilage():
                _log.exception("A frame could not be answered")
            self._meter.spoil(cause)
            self._engine.interrupt()

    def _answer(self, received: Received, arrival_s: float) -> None:
        header, stamp_s = received.header, seconds(received.header.stamp)
        frame = Frame(next(self._indices), self._stamps.mend(stamp_s, arrival_s), received.image)
        if 0 < self.settings.node.frozen_s <= self._repeats.repeated_s(frame.image, frame.stamp_s):
            if self._last_frame_s is not None:
                self._withdraw()
            raise OrmotError(
                "the camera repeats one picture; in a simulator, set node.frozen_s to 0"
            )
        frame, camera = self._inputs.sensors.complete(frame, header.frame_id, stamp_s)
        result = self._engine.step(frame)
        spatial = self._publishers.publish(received, camera, result, self.settings)
        self.follower.see(spatial, result.answers[0])
        self.finder.see(spatial)
        self._meter.answered(time.monotonic() - arrival_s)
        self._frame_id, self._last_frame_s = header.frame_id, time.monotonic()
        self._setup, self._camera = result.setup, camera
        self._engine.poll()

    def _watch(self) -> None:
        self._images.review()
        self._inputs.review()
        self.finder.watch(self.settings.node)
        self.follower.watch(self.settings.node)
        silence_s = self.settings.node.silence_s
        if self._last_frame_s is not None and time.monotonic() - self._last_frame_s > silence_s:
            _log.warning("No usable frame for %g s, so the tracks are withdrawn", silence_s)
            self._withdraw()

    def _withdraw(self) -> None:
        self._last_frame_s = None
        self._engine.interrupt()
        self._publishers.withdraw(self._header(), self._nobody(State.STALE))

    def _announce(self) -> None:
        if self._last_frame_s is None:
            nobody = self._nobody(State.STALE if self._engine.status().ready else State.LOADING)
            self._publishers.announce(self._header(), nobody)
            self.follower.see(self._publishers.spatial(self._header()), nobody)

    def _report(self) -> None:
        status = self._engine.status()
        silent = self._last_frame_s is None
        # For one report longer, which gives a waiting replay the time to start.
        loading, self._was_ready = not (status.ready and self._was_ready), status.ready
        level_frame = self._publishers.spatial(self._header()).frame_id
        unread = self._inputs.warnings.values()
        setup = replace(self._setup, warnings=(*self._setup.warnings, *unread))
        checks = {
            "camera": diagnostics.camera(self._images, self._meter, silent=silent, loading=loading),
            "perception": diagnostics.perception(status.perception, self.settings.tracking.stale_s),
            "language": diagnostics.model(status.language),
            "description": diagnostics.description(self._engine.sentence),
            "geometry": diagnostics.geometry(
                setup, level_frame, wanted=self._publishers.metres_wanted
            ),
        }
        self._publishers.diagnostics.publish(self._diagnostics.report(self._header(), checks))

    def _header(self) -> Header:
        return Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._frame_id)

    def _nobody(self, state: State) -> Answer:
        sentence = self._engine.sentence
        return Answer(sentence.description, sentence.revision, state, (), {})
