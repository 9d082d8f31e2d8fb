"""A rate limit that runs on the stream's stamps."""

import math

_JITTER_S = 0.002


class Throttle:
    """Keeps to a rate on average, even if it does not divide the frame rate."""

    def __init__(self) -> None:
        self._slot_s = -math.inf

    def is_due(self, stamp_s: float, rate_hz: float) -> bool:
        """Tell whether another call may start, as one may once the stamps have gone back."""
        return not self._slot_s <= stamp_s + _JITTER_S < self._slot_s + 1 / rate_hz

    def spend(self, stamp_s: float, rate_hz: float) -> None:
        """Count a call. Time left unused is not saved up."""
        due_s = self._slot_s + 1 / rate_hz
        self._slot_s = due_s if abs(stamp_s - due_s) < 1 / rate_hz else stamp_s
