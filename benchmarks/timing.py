"""Timing a call, or a whole `ormot` command in a process of its own."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil


@dataclass(frozen=True)
class Cost:
    """What a command took: wall time, and its peak of resident memory."""

    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def seconds(call: Callable[[], object], repeats: int = 1) -> float:
    """Give the median time of a call."""
    times_s = []
    for _ in range(repeats):
        start_s = time.perf_counter()
        call()
        times_s.append(time.perf_counter() - start_s)
    return median(times_s)


def ormot(*words: object, checkout: Path | None = None) -> Cost:
    """Run a command, from this checkout or another. If it fails, stop with what it printed."""
    command = [sys.executable, "-m", "ormot_ros", *map(str, words)]
    peak, start_s = 0, time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        with psutil.Popen(command, stdout=log, stderr=log, cwd=checkout) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.01)
        cost = Cost(time.perf_counter() - start_s, peak / 1e6)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{subprocess.list2cmdline(command[2:])} failed:\n{log.read()}")
    return cost
