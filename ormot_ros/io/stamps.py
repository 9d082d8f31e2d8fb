"""Time stamps that a tracker can use."""

from typing import Any

_LEAST_STEP_S = 1e-3


def seconds(stamp: Any) -> float:
    """Read a builtin_interfaces/Time, live or recorded."""
    return float(stamp.sec + stamp.nanosec * 1e-9)


class Stamps:
    """Mends the stamps of one stream, so that time passes between any two frames.

    Sound stamps come back unchanged. While they are zero, repeated or paused, time follows the
    frames' arrival instead. Jumps, either way, are kept: the engine starts afresh on those.
    """

    def __init__(self) -> None:
        self.offset_s = 0.0
        """What pauses have added to the stream's own stamps so far."""
        self._sound_s = 0.0
        self._mended_s: float | None = None
        self._arrival_s = 0.0

    def mend(self, stamp_s: float, arrival_s: float) -> float:
        """Give a frame's time. `arrival_s` is from any clock that keeps running."""
        if self._mended_s is None:
            mended_s = stamp_s
        else:
            by_arrival_s = self._mended_s + max(arrival_s - self._arrival_s, _LEAST_STEP_S)
            mended_s = stamp_s + self.offset_s
            if stamp_s in (0, self._sound_s):
                mended_s = by_arrival_s
            elif stamp_s > self._sound_s and mended_s < self._mended_s + _LEAST_STEP_S / 2:
                mended_s = by_arrival_s
                self.offset_s = mended_s - stamp_s
        self._sound_s = stamp_s or self._sound_s
        self._mended_s, self._arrival_s = mended_s, arrival_s
        return mended_s
