"""Follow one person, and stand still whenever in doubt.

Launch the node with `camera.height_m`, or with the camera in TF. Then:

    python examples/follow.py "the woman in a red coat" --ros-args -r cmd_vel:=/base/cmd_vel

It locks on her through the action `~/follow`, and ends when the goal does. It takes the camera to
face the way that the robot drives, and it does not avoid obstacles.
"""

import argparse
import math
import signal
import sys
import time
from typing import Any

import rclpy
from geometry_msgs.msg import Twist, TwistStamped
from ormot_ros.action import Follow
from ormot_ros.msg import People
from rclpy.action import ActionClient
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args

DISTANCE_M = 1.5
MAX_SPEED_M_S = 0.5
MAX_TURN_RAD_S = 1.0
TIMEOUT_S = 0.5


class Follower(Node):
    """Turns towards the locked person, and closes in to a fixed distance."""

    def __init__(self) -> None:
        super().__init__("follow")
        self.client = ActionClient(self, Follow, "ormot/follow")
        self._velocity: Any = None
        self._feedback = Follow.Feedback()
        self._heard_s = 0.0
        # On a steady timer, so that the robot stops even if the tracker or /clock dies.
        self.create_timer(0.05, self._drive, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def remember(self, message: Any) -> None:
        """Take the action's feedback."""
        self._feedback, self._heard_s = message.feedback, time.monotonic()

    def command(self, twist: Twist) -> None:
        """Send a velocity, in the type that the base subscribes to."""
        if not self._velocity:
            bases = self.get_subscriptions_info_by_topic(self.resolve_topic_name("cmd_vel"))
            if not bases:
                return
            is_stamped = any(base.topic_type.endswith("TwistStamped") for base in bases)
            self._velocity = self.create_publisher(
                TwistStamped if is_stamped else Twist, "cmd_vel", 1
            )
        stamped = TwistStamped(twist=twist)
        stamped.header.stamp, stamped.header.frame_id = self.get_clock().now().to_msg(), "base_link"
        self._velocity.publish(twist if self._velocity.msg_type is Twist else stamped)

    def _drive(self) -> None:
        twist, person = Twist(), self._feedback.person
        is_fresh = time.monotonic() - self._heard_s < TIMEOUT_S
        if (
            is_fresh
            and self._feedback.state == People.TRACKING
            and math.isfinite(person.bearing_rad)
        ):
            twist.angular.z = max(-MAX_TURN_RAD_S, min(person.bearing_rad, MAX_TURN_RAD_S))
            if person.range_m > DISTANCE_M:  # False for NaN, an unknown range.
                ahead = max(math.cos(person.bearing_rad), 0.0)
                twist.linear.x = min(person.range_m - DISTANCE_M, MAX_SPEED_M_S) * ahead
        self.command(twist)


def follow(node: Follower, sentence: str) -> str:
    """Run one goal, and say why it ended. Ctrl-C cancels it."""
    node.client.wait_for_server()
    sent = node.client.send_goal_async(Follow.Goal(description=sentence), node.remember)
    rclpy.spin_until_future_complete(node, sent)
    if not (goal := sent.result()).accepted:
        return "the tracker is not active"
    try:
        rclpy.spin_until_future_complete(node, ended := goal.get_result_async())
    except KeyboardInterrupt:
        goal.cancel_goal_async()
        raise
    return str(ended.result().result.error_msg)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Follow one person.")
    parser.add_argument("sentence", nargs="?", default="follow me", help="whom to follow")
    sentence = parser.parse_args(remove_ros_args(sys.argv)[1:]).sentence
    # rclpy's own handlers would shut ROS down before the last command could go out.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    follower = Follower()
    try:
        sys.exit(f"Stopped: {follow(follower, sentence)}")
    except KeyboardInterrupt:
        pass
    finally:
        follower.command(Twist())
        rclpy.shutdown()
