"""The node as a process."""

import gc
import logging
import signal
from collections.abc import Sequence

import rclpy.logging
from rclpy.executors import SingleThreadedExecutor

from ormot_ros.ros.node import NAME, OrmotNode
from ormot_ros.ros.session import RosLogHandler, ros_session


def run_node(ros_args: Sequence[str]) -> None:
    """Spin until SIGINT or SIGTERM. OrmotError if the settings or the models are unusable."""
    with ros_session(ros_args):
        handler = RosLogHandler(rclpy.logging.get_logger(NAME))
        package_log = logging.getLogger("ormot_ros")
        package_log.addHandler(handler)
        package_log.propagate = False
        node = OrmotNode()
        handler.logger = node.get_logger()
        # A flag, because `ros2 launch` repeats Ctrl-C and the second must not cut clean-up short.
        signals: list[int] = []
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, _: signals.append(number))
        # A full collection over everything imported would hold up a frame.
        gc.freeze()
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        try:
            while not signals:
                executor.spin_once()
        finally:
            node.destroy_node()
