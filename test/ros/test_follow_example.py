"""examples/follow.py, as a process."""

import math
import signal
import subprocess
import sys
import time
from pathlib import Path

from geometry_msgs.msg import Twist
from ormot_ros.msg import People, Person

from benchmarks.probe import Probe, until

SCRIPT = Path(__file__).parents[2] / "examples/follow.py"
STOP = Twist()


def test_it_drives_only_while_the_state_is_tracking():
    with Probe() as probe:
        people = probe.node.create_publisher(People, "ormot/people", 1)
        commands = probe.listen("cmd_vel", Twist)

        def tell(state, wanted, bearing_rad=0.4, range_m=5.0):
            person = Person(bearing_rad=bearing_rad, range_m=range_m)

            def look():
                people.publish(People(state=state, people=[person]))
                return any(map(wanted, commands.messages()[-1:]))

            until(look)

        def drive():
            tell(People.TRACKING, lambda c: 0 < c.linear.x <= 0.5 and c.angular.z > 0)

        arguments = ["--ros-args", "-r", f"__ns:={probe.namespace}"]
        follower = subprocess.Popen([sys.executable, SCRIPT, *arguments])
        try:
            for state in ("loading", "idle", "searching", "no match", "stale"):
                drive()
                tell(state, STOP.__eq__)
            for range_m in (1.0, math.nan):
                drive()
                tell(People.TRACKING, lambda c: c.linear.x == 0 > c.angular.z, -0.4, range_m)
            drive()
            commands.wait(STOP.__eq__)

            drive()
            since_s = time.time()
            follower.send_signal(signal.SIGINT)
            assert follower.wait(10) == 0
            commands.wait(STOP.__eq__, since_s=since_s)
        finally:
            follower.kill()
            follower.wait()
