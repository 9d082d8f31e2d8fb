"""How the picture's turns differ from the odometry's."""

import math

from ormot_ros.geometry.camera import wrapped

# Within this, the picture's measure is only the noisier of two that agree.
_NOISE_RAD, _NOISE_SHARE = 0.003, 0.15
_TURNING_MEMORY_RAD = 1.5
_TURNED_TO_TELL_RAD = 0.3
_LOCKED_SHARE = 0.25
_RELAX_S = 10.0
_AT_REST_S = 1.0
_WORTH_TELLING_RAD = math.radians(3)
_TELLING_S = 10.0


class Disagreement:
    """`lead_rad` is how far the picture has turned beyond the odometry.

    Late images trail a turn and then catch up, so their lead is let go. Under direction lock the
    picture never turns, and its lead is kept.
    """

    def __init__(self) -> None:
        self.lead_rad = 0.0
        self._told_rad = self._seen_rad = self._rested_s = self._telling_s = 0.0

    @property
    def warning(self) -> str | None:
        """What to tell the user, if anything."""
        if self._is_locked():
            cause = "the picture does not turn with the odometry, as under direction lock"
        elif self._telling_s > 0:
            cause = "the picture and the odometry turn at different times; are the stamps late?"
        else:
            return None
        return f"the picture's own turn is used, because {cause}"

    def settle(self, told_rad: float, seen_rad: float | None, elapsed_s: float) -> float:
        """Give the picture's turn in one step, from the odometry's and the one seen, if any was."""
        if seen_rad is None:
            seen_rad = 0.0 if self._is_locked() else told_rad
        elif abs(seen_rad - told_rad) < _NOISE_SHARE * abs(told_rad) + _NOISE_RAD:
            seen_rad = 0.0 if self._is_locked() and not seen_rad else told_rad
        kept = math.exp(-abs(told_rad) / _TURNING_MEMORY_RAD)
        self._told_rad = kept * self._told_rad + abs(told_rad)
        self._seen_rad = kept * self._seen_rad + abs(seen_rad)
        is_turning = max(abs(told_rad), abs(seen_rad)) > _NOISE_RAD
        self._rested_s = 0.0 if is_turning else self._rested_s + elapsed_s

        self.lead_rad = wrapped(self.lead_rad + seen_rad - told_rad)
        is_notable = abs(self.lead_rad) > _WORTH_TELLING_RAD
        self._telling_s = _TELLING_S if is_notable else self._telling_s - elapsed_s
        if self._seen_rad >= _LOCKED_SHARE * self._told_rad:
            self.lead_rad *= (self._rested_s < _AT_REST_S) * math.exp(-elapsed_s / _RELAX_S)
        return seen_rad

    def _is_locked(self) -> bool:
        has_turned = self._told_rad > _TURNED_TO_TELL_RAD
        return has_turned and self._seen_rad < _LOCKED_SHARE * self._told_rad
