"""examples/follow.py as a process, in a closed loop with the real node and a simulated base."""

import math
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from geometry_msgs.msg import Twist, TwistStamped
from ormot_ros.msg import People
from support.painted import Block, paint
from support.ros_rig import rig

from benchmarks.probe import raw, until
from ormot_ros.engine.live import LiveEngine

pytestmark = pytest.mark.usefixtures("painted_models")
SCRIPT = Path(__file__).parents[2] / "examples/follow.py"
RATE_HZ = 15
STOP = Twist()


class Base:
    """Turns as it is told. Red stands a quarter turn to the left, and blue to the right."""

    def __init__(self, probe, kind):
        self.yaw_rad, self.people = 0.0, {"red": math.pi / 2, "blue": -0.6}
        self._commands = probe.listen("cmd_vel", kind)

    @property
    def command(self):
        *_, last = None, *self._commands.messages()
        return getattr(last, "twist", last)

    def frames(self):
        while True:
            self.yaw_rad += (self.command or STOP).angular.z / RATE_HZ
            places = {k: 480 - (v - self.yaw_rad) * 1000 / math.tau for k, v in self.people.items()}
            yield raw(paint(*(Block(column, coat) for coat, column in places.items())))


@contextmanager
def following(kind):
    with rig(make_engine=LiveEngine, camera__height_m=1.0) as node, node.probe.camera() as camera:
        base, namespace = Base(node.probe, kind), f"__ns:={node.probe.namespace}"
        command = [sys.executable, SCRIPT, "someone in red", "--ros-args", "-r", namespace]
        with camera.playing(base.frames(), RATE_HZ), subprocess.Popen(command) as process:
            try:
                yield node.probe, base, process
            finally:
                process.kill()


@pytest.mark.parametrize("kind", [Twist, TwistStamped])
def test_the_robot_turns_until_it_faces_the_person_and_stops_on_ctrl_c(kind):
    with following(kind) as (probe, base, process):
        until(lambda: base.yaw_rad == pytest.approx(math.pi / 2, abs=0.1), 60)
        time.sleep(0.5)
        assert base.yaw_rad == pytest.approx(math.pi / 2, abs=0.1)
        assert 0.4 < base.command.linear.x <= 0.5
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 0
        until(lambda: base.command == STOP)
        probe.people.wait(lambda message: message.state == People.IDLE)


def test_it_stands_while_the_person_is_lost_and_ends_when_told_to_stop():
    with following(TwistStamped) as (probe, base, process):
        until(lambda: base.yaw_rad > 0.2, 60)
        del base.people["red"]
        probe.people.wait(lambda message: message.state == People.LOST)
        until(lambda: base.command == STOP)
        probe.describe("stop")
        assert process.wait(10) == 1
