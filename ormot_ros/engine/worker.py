"""A model in a process of its own, at low priority, restarted when it dies or hangs."""

import contextlib
import ctypes
import logging
import math
import multiprocessing
import signal
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from multiprocessing import resource_tracker
from typing import Any, Literal

import psutil

from ormot_ros.engine.channel import Channel
from ormot_ros.engine.jobs import Request
from ormot_ros.engine.serving import Failure, serve
from ormot_ros.settings import Settings

_log = logging.getLogger(__name__)
_CONTEXT = multiprocessing.get_context("spawn")
_CROP_BYTES = 4 * 2**20
_TRIES = 4
_PAUSE_S = _REAPING_S = 1.0
_RATE_WINDOW_S = 5.0
_TIMED_CALLS = 8
# A first start downloads and compiles, so a load that keeps working gets this many timeouts.
_TIMEOUTS_TO_LOAD = 60


@dataclass(frozen=True)
class ModelStatus:
    """How a model process is doing. `detail` says why it is down.

    `call_s` is how long its slower calls take of late. A single slow one does not count.
    """

    state: Literal["loading", "ready", "down"]
    detail: str = ""
    rate_hz: float = 0.0
    restarts: int = 0
    pid: int | None = None
    call_s: float = 0.0


class Worker:
    """Does one job at a time, and never makes its caller wait.

    `model` names a class, as `module:Class`, that is built from the settings and called with jobs.
    `on_reply` is called, on another thread, when a `poll` would find something.
    """

    def __init__(
        self, name: str, model: str, settings: Settings, on_reply: Callable[[], None]
    ) -> None:
        self.settings, self._on_reply = settings, on_reply
        self.has_loaded = False
        self.failure: str | None = None
        self._name, self._model = name, model
        self._request: Request[Any, Any] | None = None
        self._finished_s: deque[float] = deque(maxlen=1024)
        self._calls_s = deque([0.0] * _TIMED_CALLS, _TIMED_CALLS)
        self._trouble = ""
        self._strikes = self._restarts = self._fruitless = 0
        self._sent_s = self._resume_s = 0.0
        self._start()

    def is_free(self) -> bool:
        """Tell whether a job may be submitted."""
        return self._phase == "serving" and not self._request and time.monotonic() >= self._resume_s

    def submit(self, request: Request[Any, Any]) -> None:
        """Take a job. Its reply is accepted during a later `poll`, or never."""
        self._request, self._sent_s = request, math.inf

    def send(self) -> None:
        """Start the job that was submitted. Copying an image would have held its frame up."""
        if self._request and self._sent_s == math.inf:
            self._sent_s = time.monotonic()
            with contextlib.suppress(OSError):  # The next poll finds that the process has died.
                self._channel.send(self._request.job)

    def poll(self) -> None:
        """Take a reply if there is one, and look after the process."""
        now_s, timeout_s = time.monotonic(), self.settings.compute.timeout_s
        if self._phase == "ended":
            if not self.failure and now_s >= self._resume_s:
                self._restarts += 1
                self._start()
        elif self._replies:
            self._take(self._replies.popleft())
        elif self._request and now_s - self._sent_s > timeout_s:
            self._take(Failure(f"it gave no answer in {timeout_s:g} s", is_expected=False))
        elif self._phase == "loading" and self._is_stuck(now_s, timeout_s):
            self._take(Failure("it hung while loading; see compute.timeout_s", is_expected=False))

    def status(self) -> ModelStatus:
        """Report."""
        state: Literal["loading", "ready"] = "ready" if self._phase == "serving" else "loading"
        since_s = time.monotonic() - _RATE_WINDOW_S
        rate_hz = sum(each > since_s for each in self._finished_s) / _RATE_WINDOW_S
        pid = None if self._phase == "ended" else self._process.pid
        return ModelStatus(
            "down" if self._trouble else state,
            self._trouble,
            rate_hz,
            self._restarts,
            pid,
            sorted(self._calls_s)[-2],
        )

    def close(self) -> None:
        """End the process for good."""
        self._end()
        self._resume_s = math.inf

    def _start(self) -> None:
        ours, theirs = _CONTEXT.Pipe()
        size = round(self.settings.detector.megapixels * 3e6) + _CROP_BYTES
        buffer = _CONTEXT.RawArray(ctypes.c_ubyte, size)
        arguments = (self._model, self.settings, Channel(theirs, buffer))
        self._process = _CONTEXT.Process(target=serve, args=arguments, daemon=True)
        # Ctrl-C is for us alone, and the child inherits the mask. Starting the tracker clears it.
        resource_tracker.ensure_running()
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            self._process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        theirs.close()
        self._channel = Channel(ours, buffer)
        self._replies: deque[object] = deque()
        listen = partial(_listen, self._channel, self._replies, self._on_reply)
        self._listener = threading.Thread(target=listen, daemon=True)
        self._listener.start()
        self._phase, self._started_s = "loading", time.monotonic()
        self._progress = self._started_s, -1.0

    def _end(self) -> None:
        """Free the process, its pipes and its memory now, and not when they are collected."""
        if self._phase != "ended":
            self._process.kill()
            self._process.join(_REAPING_S)
            if self._process.exitcode is not None:
                self._process.close()
                self._listener.join(_REAPING_S)
            self._channel.pipe.close()
            del self._process, self._channel
        self._phase, self._request = "ended", None

    def _is_stuck(self, now_s: float, timeout_s: float) -> bool:
        """Tell whether a load has done no work for a whole timeout, or has gone on far too long."""
        since_s, before_s = self._progress
        if now_s - since_s < timeout_s / 2:
            return False
        with contextlib.suppress(psutil.Error):
            if (worked_s := sum(psutil.Process(self._process.pid).cpu_times()[:2])) > before_s:
                since_s, self._progress = now_s, (now_s, worked_s)
        return (
            now_s - since_s > timeout_s or now_s - self._started_s > _TIMEOUTS_TO_LOAD * timeout_s
        )

    def _take(self, reply: object) -> None:
        request, self._request = self._request, None
        if isinstance(reply, Failure):
            self._fail(reply)
            return
        self._fruitless *= not request
        # Loading proves nothing of a server, nor of a model that keeps failing on its first job.
        if self._trouble and (request or not (self.settings.lvlm.server or self._fruitless > 1)):
            _log.info("The %s is back", self._name)
            self._trouble = ""
        self._phase, self.has_loaded, self._strikes = "serving", True, 0
        if request:
            self._finished_s.append(time.monotonic())
            self._calls_s.append(self._finished_s[-1] - self._sent_s)
            request.accept(reply)

    def _fail(self, failure: Failure) -> None:
        """Restart, but let a model that knows what went wrong try a few more times first."""
        self._strikes += 1
        self._fruitless += self._phase == "serving"
        self._resume_s = time.monotonic() + _PAUSE_S
        is_spent = self._strikes >= _TRIES
        if not self.has_loaded and (failure.is_expected or is_spent):
            self.failure = f"cannot load the {self._name}: {failure.cause}"
        elif failure.cause != self._trouble:
            _log.error("The %s is down, and will be tried again: %s", self._name, failure.cause)
        self._trouble = failure.cause
        if self._phase == "loading" or is_spent or not failure.is_expected:
            self._end()


def _listen(channel: Channel, replies: deque[object], on_reply: Callable[[], None]) -> None:
    with contextlib.suppress(EOFError, OSError):
        while True:
            replies.append(channel.receive())
            on_reply()
    replies.append(Failure("its process died, perhaps for lack of memory", is_expected=False))
    on_reply()
