"""What comes out of the engine."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from ormot_ros.frame import Image

Box: TypeAlias = tuple[float, float, float, float]
"""x1, y1, x2, y2 in pixels, with 0 <= x1 < width. Across the seam, x2 > width."""


class State(str, Enum):
    """How far the search for a sentence has come."""

    LOADING = "loading"
    IDLE = "idle"
    SEARCHING = "searching"
    TRACKING = "tracking"
    NO_MATCH = "no match"
    LOST = "lost"
    STALE = "stale"


@dataclass(frozen=True)
class Location:
    """Where someone is, seen from the camera: x forward, y left, bearings anticlockwise.

    Metres need the camera's height or a lidar, and are None without. The velocity is the person's
    own over the ground, along the camera's axes, and None while it is unknown. `position_m` is x
    and y in the fixed frame. The bearing is NaN while the projection is unknown.
    """

    bearing_rad: float
    bearing_sigma_rad: float
    range_m: float | None = None
    range_sigma_m: float | None = None
    height_m: float | None = None
    velocity_m_s: tuple[float, float] | None = None
    position_m: tuple[float, float] | None = None


@dataclass(frozen=True)
class Person:
    """Someone who is tracked in this frame."""

    id: int
    box: Box
    location: Location


@dataclass(frozen=True)
class Answer:
    """Whom one sentence means in this frame.

    `referred` is sorted best first, and `beliefs` holds a probability for every person's id.
    `conditions` says why: for each id, each condition's score by its reading, or None if unjudged.
    An answer that `is_locked` holds one person, seen or not.
    """

    description: str
    revision: int
    state: State
    referred: tuple[Person, ...]
    beliefs: dict[int, float]
    conditions: dict[int, dict[str, float | None]] = field(default_factory=dict)
    is_locked: bool = False


@dataclass(frozen=True)
class Setup:
    """What the camera was taken to be, and what is amiss with the sensors.

    For a dual fisheye, boxes are in the pixels of the `unwrapped` panorama.
    """

    projection: str = "cylindrical"
    wraps: bool = True
    height_m: float | None = None
    fixed_frame: str = ""
    warnings: tuple[str, ...] = ()
    unwrapped: "Image | None" = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Result:
    """Everyone in a frame, and one answer for each sentence."""

    index: int
    stamp_s: float
    people: tuple[Person, ...]
    answers: tuple[Answer, ...]
    setup: Setup = Setup()

    @property
    def referred(self) -> tuple[Person, ...]:
        """The people whom the first sentence means, best first."""
        return self.answers[0].referred

    @property
    def beliefs(self) -> dict[int, float]:
        """For each id, the probability that the first sentence means that person."""
        return self.answers[0].beliefs

    @property
    def conditions(self) -> dict[int, dict[str, float | None]]:
        """For each id, the score of each of the first sentence's conditions."""
        return self.answers[0].conditions

    @property
    def state(self) -> State:
        """How far the search for the first sentence has come."""
        return self.answers[0].state

    def with_boxes(self, change: Callable[[Box], Box]) -> "Result":
        """Give the same result in another picture's pixels."""

        def moved(people: tuple[Person, ...]) -> tuple[Person, ...]:
            return tuple(replace(one, box=change(one.box)) for one in people)

        answers = tuple(replace(one, referred=moved(one.referred)) for one in self.answers)
        return replace(self, people=moved(self.people), answers=answers)
