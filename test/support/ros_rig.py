"""The real node over real DDS, in this process, with an engine that has no models."""

import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter, parameter_value_to_python

from benchmarks.probe import Probe, stamp_ns, until
from ormot_ros.engine.live import ActiveQuery, ModelStatus, Status
from ormot_ros.language.reader import read
from ormot_ros.result import Answer, Location, Person, Result, Setup, State
from ormot_ros.ros.node import OrmotNode

READY = ModelStatus("ready", "", 1.0, 0, None)
WALKER = Person(7, (10.0, 8.0, 30.0, 40.0), Location(0.5, 0.02, 4.0, 0.4, 1.8, (0.0, 1.0)))
BYSTANDER = Person(3, (50.0, 8.0, 60.0, 40.0), Location(-1.0, 0.02, 2.0, 0.2, 1.6, (0.0, 0.0)))


def picture(width=96, height=48):
    """Smooth, and different in each channel, so that swapped or sheared pixels show."""
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    return np.dstack([30 + 60 * x, 100 + 50 * y, 230 - 60 * x]).astype(np.uint8)


class FakeEngine:
    """Sees the same two people in every frame, and takes any sentence to mean the walker."""

    def __init__(self, settings):
        self.settings = settings
        self.sentence = ActiveQuery("", 0, "")
        self.frames = []
        self.interruptions = 0
        self.closed = False
        self.step_s = 0.0
        self.perception = self.language = READY
        self.failure = None

    def describe(self, text):
        self.sentence = ActiveQuery(text, self.sentence.revision + 1, read(text).reading)
        return self.sentence

    def step(self, frame):
        time.sleep(self.step_s)
        self.frames.append(frame)
        text, revision = self.sentence.description, self.sentence.revision
        state, referred = (State.TRACKING, (WALKER,)) if text else (State.IDLE, ())
        answer = Answer(text, revision, state, referred, {WALKER.id: 0.9, BYSTANDER.id: 0.1})
        setup = Setup(height_m=self.settings.camera.height_m or None)
        return Result(frame.index, frame.stamp_s, (BYSTANDER, WALKER), (answer,), setup)

    def poll(self):
        pass

    def interrupt(self):
        self.interruptions += 1

    def configure(self, settings):
        self.settings = settings

    def status(self):
        return Status(self.language == READY, self.failure, self.perception, self.language)

    def close(self):
        self.closed = True


@dataclass
class Rig:
    probe: Probe
    engines: list = field(default_factory=list)

    @property
    def engine(self):
        return self.engines[-1]

    def make_engine(self, settings, on_reply):
        self.engines.append(FakeEngine(settings))
        return self.engine

    def answer(self, camera, message):
        """Send a frame until it is answered, as discovery may lose the first; give the tracks."""
        since_s, stamps = time.time(), []

        def look():
            stamps.append(camera.send(message))
            time.sleep(0.03)
            return [m for m in self.probe.tracks.messages(since_s) if stamp_ns(m) in stamps]

        return until(look)[0]


@contextmanager
def rig(*ros_args, make_engine=None, **parameters):
    """Run the node. Write a dotted parameter with two underscores."""
    values = {"profile": "cpu", "node.frozen_s": 0.0} | {
        k.replace("__", "."): v for k, v in parameters.items()
    }
    with Probe() as probe:
        result = Rig(probe)
        node = OrmotNode(
            make_engine or result.make_engine,
            context=probe.context,
            namespace=probe.namespace,
            cli_args=["--ros-args", *ros_args],
            parameter_overrides=[Parameter(name, value=value) for name, value in values.items()],
        )
        executor = SingleThreadedExecutor(context=probe.context)
        executor.add_node(node)
        stop = threading.Event()

        def spin():
            while not stop.is_set():
                executor.spin_once()

        thread = threading.Thread(target=spin)
        thread.start()
        try:
            yield result
            assert thread.is_alive(), "the node crashed"
        finally:
            stop.set()
            thread.join()
            node.destroy_node()


def set_parameter(probe, name, value):
    parameters = [Parameter(name, value=value).to_parameter_msg()]
    return probe.call("set_parameters", SetParameters, parameters=parameters).results[0]


def get_parameter(probe, name):
    reply = probe.call("get_parameters", GetParameters, names=[name])
    return parameter_value_to_python(reply.values[0])
