"""A constant-velocity Kalman filter for all tracks at once.

Noise is measured in body heights, so that it suits the near and the far, at any resolution. Both
axes share one covariance. The filter never wraps: a centre just keeps going round the ring.
"""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from ormot_ros.frame import Floats
from ormot_ros.geometry.ring import Ring, around, centres, sizes

_DETECTION_SIGMA = 0.05
_START_SPEED_SIGMA = 0.8
_ACCELERATION_SIGMA = 0.5
_DRIFT_SIGMA = 0.12
_HEIGHT_MEMORY_S, _SHAPE_MEMORY_S, _GROWTH_MEMORY_S = 0.1, 0.3, 1.5
# A larger step in height is someone being hidden or uncovered, and not their approach.
_GROWTH_FADE_S, _LARGEST_RISE = 2.0, 0.1
_UNSEEN_MEMORY_S = 2.0
_UNSEEN_ACCELERATION_SIGMA = 0.1
_UNSEEN_SWERVE = 0.5


@dataclass(frozen=True)
class KalmanState:
    """One row for each track. `covariance` holds position, cross and velocity terms.

    `growth` is the rate at which the log of the size rises, as someone comes nearer.
    """

    centre: Floats
    size: Floats
    velocity: Floats
    covariance: Floats
    growth: Floats

    @classmethod
    def start(cls, boxes: Floats) -> "KalmanState":
        """Begin at the boxes, with no idea of their speed."""
        spread = np.array([_DETECTION_SIGMA, 0, _START_SPEED_SIGMA]) * sizes(boxes)[:, 1:]
        still = np.zeros((len(boxes), 2))
        return cls(centres(boxes), sizes(boxes), still, spread**2, still[:, 0])

    @property
    def boxes(self) -> Floats:
        """Where the tracks are believed to be."""
        return around(self.centre, self.size)

    @property
    def sigma_px(self) -> Floats:
        """How far from its centre a track's next detection is likely to fall."""
        return np.sqrt(self.covariance[:, 0] + (_DETECTION_SIGMA * self.size[:, 1]) ** 2)

    def joined(self, other: "KalmanState", keep: NDArray[np.bool_]) -> "KalmanState":
        """Keep some of these rows, and add the other's."""
        names = [entry.name for entry in fields(self)]
        return KalmanState(
            *(np.concatenate([getattr(self, n)[keep], getattr(other, n)]) for n in names)
        )

    def predicted(
        self, elapsed_s: float, turn_px: float, unseen: NDArray[np.bool_]
    ) -> "KalmanState":
        """Move on in time, while the camera's turn slides the whole image sideways.

        Someone `unseen` is not expected to walk on for ever, nor to set off if they stood still.
        """
        position, cross, speed = self.covariance.T
        height = self.size[:, 1]
        swerve = _UNSEEN_SWERVE * np.linalg.norm(self.velocity, axis=1)
        hidden = _UNSEEN_ACCELERATION_SIGMA * height + swerve
        push = np.where(unseen, hidden, _ACCELERATION_SIGMA * height) ** 2 * elapsed_s
        drift = (_DRIFT_SIGMA * height) ** 2 * elapsed_s
        kept = np.exp(-elapsed_s / _UNSEEN_MEMORY_S * unseen)
        covariance = [
            position + elapsed_s * (2 * cross + elapsed_s * (speed + push / 3)) + drift,
            kept * (cross + elapsed_s * (speed + push / 2)),
            kept**2 * (speed + push),
        ]
        centre = self.centre + self.velocity * elapsed_s + [turn_px, 0]
        growth = self.growth * np.exp(-elapsed_s / _GROWTH_FADE_S) * ~unseen
        size = self.size * np.exp(growth * elapsed_s)[:, None]
        return KalmanState(
            centre, size, self.velocity * kept[:, None], np.stack(covariance, axis=1), growth
        )

    def updated_by_flow(
        self, surprise: Floats, sigma_px: Floats, elapsed_s: float
    ) -> "KalmanState":
        """Take in optical flow: how far from the prediction each track went in the last step."""
        return self._updated(1, surprise / elapsed_s, (sigma_px / elapsed_s) ** 2)

    def updated(
        self, ring: Ring, rows: NDArray[np.intp], boxes: Floats, unseen_s: Floats, doubt: Floats
    ) -> "KalmanState":
        """Take in a detection for each of `rows`. `doubt` multiplies a detection's error."""
        surprise, noise = np.zeros_like(self.centre), np.full(len(self.centre), np.inf)
        surprise[rows] = centres(boxes) - self.centre[rows]
        surprise[:, 0] = ring.shortest(surprise[:, 0])
        noise[rows] = (_DETECTION_SIGMA * doubt * sizes(boxes)[:, 1]) ** 2
        return self._updated(0, surprise, noise)._resized(rows, sizes(boxes), unseen_s / doubt)

    def _resized(self, rows: NDArray[np.intp], seen: Floats, weight_s: Floats) -> "KalmanState":
        """Follow the height closely, and the shape slowly: it swings with every stride."""
        wider, taller = np.log(seen / self.size[rows]).T
        rise = taller * -np.expm1(-weight_s / _HEIGHT_MEMORY_S)
        spread = (wider - taller) * -np.expm1(-weight_s / _SHAPE_MEMORY_S)
        size, growth = self.size.copy(), self.growth.copy()
        size[rows] *= np.exp(np.stack([rise + spread, rise], axis=1))
        growth[rows] += rise.clip(-_LARGEST_RISE, _LARGEST_RISE) / (_GROWTH_MEMORY_S + weight_s)
        return replace(self, size=size, growth=growth)

    def _updated(self, measured: int, surprise: Floats, noise: Floats) -> "KalmanState":
        """Measure position (0) or velocity (1). Infinite noise leaves a row as it is."""
        links = self.covariance[:, measured : measured + 2]
        gain = links / (links[:, measured] + noise)[:, None]
        return replace(
            self,
            centre=self.centre + gain[:, :1] * surprise,
            velocity=self.velocity + gain[:, 1:] * surprise,
            covariance=self.covariance - gain[:, [0, 0, 1]] * links[:, [0, 1, 1]],
        )
