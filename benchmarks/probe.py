"""The node seen from outside, over real DDS: what the live benchmarks and the tests share."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count, takewhile
from pathlib import Path
from typing import Any, TypeVar

import cv2
import psutil
import rclpy
import yaml
from diagnostic_msgs.msg import DiagnosticArray
from ormot_ros.msg import People
from ormot_ros.srv import SetDescription
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.time import Time
from sensor_msgs import msg as sensor
from vision_msgs.msg import Detection2DArray

from ormot_ros.frame import Image
from ormot_ros.io.records import Encoded
from ormot_ros.result import Box
from ormot_ros.ros.records import image_message

_T = TypeVar("_T")
_numbers = count()


def until(look: Callable[[], _T | None], timeout_s: float = 20.0) -> _T:
    """Give the first true value of `look`, or raise TimeoutError."""
    deadline = time.monotonic() + timeout_s
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"it did not happen within {timeout_s:g} s")
        time.sleep(0.02)
    return found


def raw(image: Image) -> sensor.Image:
    """Make a bgr8 message."""
    return image_message(image)


def jpeg(image: Image) -> sensor.CompressedImage:
    """Make a JPEG message."""
    _, data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 90])
    return image_message(Encoded("bgr8; jpeg compressed bgr8", data.tobytes()))


def stamp_ns(message: Any) -> int:
    """Read a message's stamp."""
    return int(message.header.stamp.sec * 10**9 + message.header.stamp.nanosec)


def referred(message: People) -> dict[int, Box]:
    """Give the box of each referred id."""
    return {int(person.id): tuple(person.box) for person in message.people if person.referred}


def is_running(process: psutil.Process) -> bool:
    """Tell whether a process lives. One that only waits to be reaped does not."""
    try:
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


class NodeProcess:
    """`ormot node` with the cpu profile, in a process of its own."""

    def __init__(self, namespace: str, parameters: Mapping[str, object] | None = None) -> None:
        self._folder = tempfile.TemporaryDirectory()
        file, self._log = (Path(self._folder.name, name) for name in ("node.yaml", "node.log"))
        values = {"profile": "cpu", "node.frozen_s": 0.0, **(parameters or {})}
        file.write_text(yaml.safe_dump({"/**": {"ros__parameters": values}}))
        command = [sys.executable, "-m", "ormot_ros", "node", "--ros-args"]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*command, "-r", f"__ns:={namespace}", "--params-file", str(file)],
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def __enter__(self) -> "NodeProcess":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is TimeoutError:
            print(self.log, file=sys.stderr)
        with suppress(subprocess.TimeoutExpired):
            self.interrupt()
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self._folder.cleanup()

    @property
    def log(self) -> str:
        """All that the node has printed."""
        return self._log.read_text(errors="replace")

    def family(self) -> list[psutil.Process]:
        """Give the node's process and all that it started."""
        node = psutil.Process(self.process.pid)
        return [node, *node.children(recursive=True)]

    def pss_bytes(self) -> int:
        """Add up the proportional memory of all the node's processes."""
        return sum(int(process.memory_full_info().pss) for process in self.family())

    def interrupt(self, timeout_s: float = 10.0) -> int:
        """Press Ctrl-C, which reaches the whole process group, and give the exit status."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(timeout_s)


class Stream:
    """The latest messages on a topic, each after its time of arrival by the wall clock."""

    def __init__(self, node: Node, topic: str, message_type: type) -> None:
        self._arrivals: deque[tuple[float, Any]] = deque(maxlen=2000)
        self.subscription = node.create_subscription(
            message_type, topic, lambda message: self._arrivals.append((time.time(), message)), 100
        )

    def arrivals(self, since_s: float = 0.0) -> list[tuple[float, Any]]:
        """Give what has arrived since a time, with the times."""
        return [arrival for arrival in self._arrivals.copy() if arrival[0] >= since_s]

    def messages(self, since_s: float = 0.0) -> list[Any]:
        """Give what has arrived since a time."""
        return [message for _, message in self.arrivals(since_s)]

    def wait(
        self, wanted: Callable[[Any], Any] = bool, timeout_s: float = 20.0, *, since_s: float = 0.0
    ) -> Any:
        """Wait for a wanted message, among those since a time or else from now on."""
        since_s = since_s or time.time()
        return until(lambda: next(filter(wanted, self.messages(since_s)), None), timeout_s)


class Camera:
    """Publishes images, stamped with the time of sending unless told otherwise."""

    def __init__(self, node: Node, topic: str, message_type: type, *, reliable: bool) -> None:
        policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        self.frame_id = "camera"
        self._node = node
        self.publisher = node.create_publisher(
            message_type, topic, QoSProfile(depth=5, reliability=policy)
        )

    def __enter__(self) -> "Camera":
        return self

    def __exit__(self, *_: object) -> None:
        self._node.destroy_publisher(self.publisher)

    def wait_for_subscriber(self) -> None:
        """Wait until the node listens."""
        until(self.publisher.get_subscription_count, 60)

    def send(self, message: Any, nanoseconds: int | None = None) -> int:
        """Publish one frame, and give its stamp."""
        stamp = time.time_ns() if nanoseconds is None else nanoseconds
        if hasattr(message, "header"):
            message.header.stamp = Time(nanoseconds=stamp).to_msg()
            message.header.frame_id = self.frame_id
        else:
            message.timestamp, message.frame_id = Time(nanoseconds=stamp).to_msg(), self.frame_id
        self.publisher.publish(message)
        return stamp

    def play(self, messages: Iterable[Any], rate_hz: float) -> list[int]:
        """Publish frames at a rate, and give their stamps."""
        stamps = []
        start = time.monotonic()
        for index, message in enumerate(messages):
            time.sleep(max(start + index / rate_hz - time.monotonic(), 0))
            stamps.append(self.send(message))
        return stamps

    @contextmanager
    def playing(self, messages: Iterable[Any], rate_hz: float) -> Iterator[None]:
        """Play in the background until the block ends."""
        stop = threading.Event()
        frames = takewhile(lambda _: not stop.is_set(), messages)
        thread = threading.Thread(target=self.play, args=(frames, rate_hz))
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()


class Probe:
    """A node beside `ormot`, in a namespace of their own, that feeds it and listens to it."""

    def __init__(self) -> None:
        self.namespace = f"/probe_{os.getpid()}_{next(_numbers)}"
        self.context = rclpy.Context()
        self.context.init(args=[])
        self.node = Node("probe", namespace=self.namespace, context=self.context)
        self.tracks = self.listen("ormot/tracks", Detection2DArray)
        self.people = self.listen("ormot/people", People)
        self._diagnostics = self.listen("/diagnostics", DiagnosticArray)
        self._clients: dict[str, Any] = {}
        self._executor = SingleThreadedExecutor(context=self.context)
        self._executor.add_node(self.node)
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def __enter__(self) -> "Probe":
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.create_task(self._stopped.set)
        self._thread.join()
        self.node.destroy_node()
        self.context.shutdown()

    def listen(self, topic: str, message_type: type) -> Stream:
        """Collect a topic's messages from now on."""
        return Stream(self.node, topic, message_type)

    def camera(self, *, compressed: bool = False, reliable: bool = True) -> Camera:
        """Offer `image` or `image/compressed`."""
        if compressed:
            return Camera(self.node, "image/compressed", sensor.CompressedImage, reliable=reliable)
        return Camera(self.node, "image", sensor.Image, reliable=reliable)

    def client(self, service: str, service_type: type) -> Any:
        """Give a client of one of the node's services, once that is there."""
        if service not in self._clients:
            self._clients[service] = self.node.create_client(service_type, f"ormot/{service}")
        until(self._clients[service].service_is_ready, 60)
        return self._clients[service]

    def call(self, service: str, service_type: Any, **fields: object) -> Any:
        """Call one of the node's services, and give the reply."""
        done = threading.Event()
        call = self.client(service, service_type).call_async(service_type.Request(**fields))
        call.add_done_callback(lambda _: done.set())
        if not done.wait(20):
            raise TimeoutError(f"{service} did not answer")
        return call.result()

    def describe(self, text: str) -> Any:
        """Set the description, and give the reply."""
        return self.call("set_description", SetDescription, description=text)

    def diagnosis(
        self, part: str, wanted: Callable[[dict[str, str]], Any] = bool, timeout_s: float = 20.0
    ) -> dict[str, str]:
        """Wait for a wanted status of one part, and give its message and values."""
        since_s = time.time()

        def look() -> dict[str, str] | None:
            statuses = (
                {"message": status.message} | {pair.key: pair.value for pair in status.values}
                for message in self._diagnostics.messages(since_s)
                for status in message.status
                if status.name == f"{self.namespace}/ormot: {part}"
            )
            return next(filter(wanted, statuses), None)

        return until(look, timeout_s)

    def on_its_thread(self, call: Callable[[], object]) -> None:
        """Do what is not safe while the executor waits, such as destroying an action client."""
        until(self._executor.create_task(call).done)

    def wait_for_models(self, timeout_s: float = 600.0) -> None:
        """Wait until the state is no longer loading."""
        self.people.wait(lambda message: message.state != People.LOADING, timeout_s)

    def _spin(self) -> None:
        while not self._stopped.is_set():
            self._executor.spin_once()
