"""What became of recent frames."""

import time
from collections import deque

WINDOW_S = 5.0


class Meter:
    """Keeps the last few seconds of frames, and totals since the start."""

    def __init__(self) -> None:
        self.spoilt = 0
        self.missed = 0
        self._started_s = time.monotonic()
        self._frames: deque[tuple[float, float]] = deque(maxlen=2000)
        self._gaps: deque[tuple[float, int]] = deque(maxlen=2000)
        self._spoilage = (-WINDOW_S, "")

    def answered(self, latency_s: float) -> None:
        """Count a frame whose tracks were published."""
        self._frames.append((time.monotonic(), latency_s))

    def miss(self, count: int) -> None:
        """Count frames that were published and never answered."""
        if count:
            self.missed += count
            self._gaps.append((time.monotonic(), count))

    def spoil(self, cause: str) -> None:
        """Count a frame that could not be used."""
        self.spoilt += 1
        self._spoilage = (time.monotonic(), cause)

    @property
    def age_s(self) -> float:
        """Time since the start."""
        return time.monotonic() - self._started_s

    def latencies_s(self) -> list[float]:
        """Give the time that each recent frame took."""
        since = time.monotonic() - WINDOW_S
        return [latency for when, latency in self._frames if when > since]

    def rate_hz(self) -> float:
        """Give the recent rate of answered frames."""
        return len(self.latencies_s()) / min(self.age_s, WINDOW_S)

    def is_saturated(self) -> bool:
        """Tell whether answering frames has taken most of the recent time."""
        return sum(self.latencies_s()) > min(self.age_s, WINDOW_S) / 2

    def missed_share(self) -> float:
        """Give the share of recent frames that never reached the node."""
        since = time.monotonic() - WINDOW_S
        missed = sum(count for when, count in self._gaps if when > since)
        return missed / max(missed + len(self.latencies_s()), 1)

    def spoilage(self) -> str:
        """Say why a frame was last skipped, if that was recent."""
        when, cause = self._spoilage
        return cause if time.monotonic() - when < WINDOW_S else ""
