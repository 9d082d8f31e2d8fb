"""Follow the person that the sentence means, and stand still whenever in doubt.

Launch the node with `max_referred:=1`, which locks on one person, and `camera.height_m`. Then:

    python examples/follow.py --ros-args -r cmd_vel:=/base/cmd_vel

It does not avoid obstacles.
"""

import math
import signal
import time

import rclpy
from geometry_msgs.msg import Twist
from ormot_ros.msg import People
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

DISTANCE_M = 1.5
MAX_SPEED_M_S = 0.5
MAX_TURN_RAD_S = 1.0
TIMEOUT_S = 0.5


class Follower(Node):
    """Turns towards the best match, and closes in to a fixed distance."""

    def __init__(self) -> None:
        super().__init__("follow")
        self.velocity = self.create_publisher(Twist, "cmd_vel", 1)
        self._people = People()
        self._heard_s = 0.0
        self.create_subscription(People, "ormot/people", self._remember, 1)
        # On a steady timer, so that the robot stops even if the tracker or /clock dies.
        self.create_timer(0.05, self._drive, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def _remember(self, people: People) -> None:
        self._people, self._heard_s = people, time.monotonic()

    def _drive(self) -> None:
        command = Twist()
        if self._people.state == People.TRACKING and time.monotonic() - self._heard_s < TIMEOUT_S:
            target = self._people.people[0]
            command.angular.z = max(-MAX_TURN_RAD_S, min(target.bearing_rad, MAX_TURN_RAD_S))
            if target.range_m > DISTANCE_M:  # False for NaN, an unknown range.
                ahead = max(math.cos(target.bearing_rad), 0.0)
                command.linear.x = min(target.range_m - DISTANCE_M, MAX_SPEED_M_S) * ahead
        self.velocity.publish(command)


if __name__ == "__main__":
    # rclpy's own handlers would shut ROS down before the last command could go out.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    follower = Follower()
    try:
        rclpy.spin(follower)
    except KeyboardInterrupt:
        pass
    finally:
        follower.velocity.publish(Twist())
        rclpy.shutdown()
