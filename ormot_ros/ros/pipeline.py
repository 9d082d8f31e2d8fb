"""A frame's way from the camera's topic to the published tracks."""

import logging
import time
from itertools import count

from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Header

from ormot_ros.engine.live import LiveEngine
from ormot_ros.errors import OrmotError
from ormot_ros.frame import Frame
from ormot_ros.io.images import decode_live
from ormot_ros.io.odometry import PoseHistory
from ormot_ros.io.stamps import Stamps, seconds
from ormot_ros.result import Answer, State
from ormot_ros.ros import diagnostics
from ormot_ros.ros.finder import Finder
from ormot_ros.ros.follower import Follower
from ormot_ros.ros.meter import Meter
from ormot_ros.ros.publishers import Publishers, spatial_header
from ormot_ros.ros.subscription import ImageMessage, ImageSubscription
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
        self._poses = PoseHistory()
        self._meter = Meter()
        self._diagnostics = diagnostics.Diagnostics(node.get_fully_qualified_name())
        self._frame_id = ""
        self._was_ready = False
        self._last_frame_s: float | None = None
        self._arrival_s = self._period_s = 0.0
        self._images = ImageSubscription(node, self._on_image, self._meter)
        self._odometry = node.create_subscription(
            Odometry, "odom", self._poses.add, qos_profile_sensor_data
        )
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
        self._node.destroy_subscription(self._odometry)
        for timer in self._timers:
            self._node.destroy_timer(timer)
        self._withdraw()

    def expects_a_frame(self) -> bool:
        """Tell whether the next frame is so near that other work would hold it up."""
        until_s = self._arrival_s + self._period_s - time.monotonic()
        return abs(until_s) < min(_IMMINENT_S, self._period_s / 3)

    def _on_image(self, message: ImageMessage) -> None:
        arrival_s = time.monotonic()
        self._arrival_s, self._period_s = arrival_s, arrival_s - self._arrival_s
        stamp_s = seconds(message.header.stamp)
        try:
            image, reduction = decode_live(message)
            mended_s = self._stamps.mend(stamp_s, arrival_s)
            frame = Frame(next(self._indices), mended_s, image, self._poses.at(stamp_s))
            result = self._engine.step(frame)
        except OrmotError as error:
            self._meter.spoil(str(error))
            return
        self._publishers.publish(message.header, image, reduction, result, self.settings)
        spatial = spatial_header(message.header, self.settings.camera)
        self.follower.see(spatial, result.answers[0])
        self.finder.see(spatial)
        self._meter.answered(time.monotonic() - arrival_s)
        self._frame_id, self._last_frame_s = message.header.frame_id, time.monotonic()
        self._engine.poll()

    def _watch(self) -> None:
        self._images.review()
        self.finder.watch(self.settings.node)
        self.follower.watch(self.settings.node)
        silence_s = self.settings.node.silence_s
        if self._last_frame_s is not None and time.monotonic() - self._last_frame_s > silence_s:
            _log.warning("No usable frame for %g s, so the tracks are withdrawn", silence_s)
            self._withdraw()

    def _withdraw(self) -> None:
        self._last_frame_s = None
        self._engine.interrupt()
        self._publishers.withdraw(self._header(), self._nobody(State.STALE), self.settings.camera)

    def _announce(self) -> None:
        if self._last_frame_s is None:
            nobody = self._nobody(State.STALE if self._engine.status().ready else State.LOADING)
            self._publishers.announce(self._header(), nobody, self.settings.camera)
            self.follower.see(spatial_header(self._header(), self.settings.camera), nobody)

    def _report(self) -> None:
        status = self._engine.status()
        silent = self._last_frame_s is None
        # For one report longer, which gives a waiting replay the time to start.
        loading, self._was_ready = not (status.ready and self._was_ready), status.ready
        checks = {
            "camera": diagnostics.camera(self._images, self._meter, silent=silent, loading=loading),
            "perception": diagnostics.model(status.perception),
            "language": diagnostics.model(status.language),
            "description": diagnostics.description(self._engine.sentence),
            "geometry": diagnostics.geometry(
                self.settings.camera, self._frame_id, wanted=self._publishers.metres_wanted
            ),
        }
        self._publishers.diagnostics.publish(self._diagnostics.report(self._header(), checks))

    def _header(self) -> Header:
        return Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._frame_id)

    def _nobody(self, state: State) -> Answer:
        sentence = self._engine.sentence
        return Answer(sentence.description, sentence.revision, state, (), {})
