"""The work that the engine hands to the models, and what comes back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from ormot_ros.frame import Floats, Image
from ormot_ros.geometry.ring import as_boxes
from ormot_ros.settings import Settings
from ormot_ros.tracking.light import PLAIN, Light

_Job = TypeVar("_Job")
_Reply = TypeVar("_Reply")


@dataclass(frozen=True)
class Request(Generic[_Job, _Reply]):
    """A job for a model, and what to call with its reply, however late that comes."""

    job: _Job
    accept: Callable[[_Reply], None]


class Runner(Protocol):
    """Where a model's jobs are done: at once, or in another process."""

    def is_free(self) -> bool:
        """Tell whether a job may be submitted."""

    def submit(self, request: Request[Any, Any]) -> None:
        """Take a job. Its reply is accepted now, later, or never."""


@dataclass(frozen=True)
class Focus:
    """What a pass must look at: some people, and a stretch of the width, in shares of it.

    The first few who are `sought` and small are enlarged, since the detector may overlook them.
    The rest stay `in_tiles` where a window's slightly different box would pass for a move.
    """

    boxes: Floats
    start: float = 0.0
    share: float = 0.0
    sought: Floats = field(default_factory=lambda: as_boxes([]))
    in_tiles: bool = False

    def scaled(self, factor: float) -> "Focus":
        """Give the same for an image that is some times as large."""
        return replace(self, boxes=self.boxes * factor, sought=self.sought * factor)


@dataclass(frozen=True)
class DetectionJob:
    """Find the people in an image. The reply is their `Detections`.

    `known` are the boxes of tracked people, and `needs` says how much each wants a new feature,
    from 0 to 1. With a `focus`, the rest need not be looked at. A job that `is_hurried` takes few
    features, and one that `wants_features` takes newcomers' too. With a `sentence`, it wants only
    the people who fit that.
    """

    image: Image
    known: Floats
    needs: Floats
    settings: Settings
    light: Light = PLAIN
    focus: Focus | None = None
    is_hurried: bool = False
    wants_features: bool = True
    sentence: str = ""


@dataclass(frozen=True)
class TextJob:
    """Encode phrases for comparing with people's features. The reply is `TextVectors`."""

    phrases: tuple[str, ...]


@dataclass(frozen=True)
class CropJob:
    """Encode whole crops. The reply has a unit vector for each."""

    crops: tuple[Image, ...]


@dataclass(frozen=True)
class VerifyJob:
    """Say how well each crop fits each phrase."""

    crops: tuple[Image, ...]
    phrases: tuple[str, ...]


@dataclass(frozen=True)
class GroundJob:
    """Box each phrase, and verify those of `boxes` that are covered."""

    image: Image
    boxes: Floats
    phrases: tuple[str, ...]
    wraps: bool = True


@dataclass(frozen=True)
class Verdicts:
    """The log-odds from the LVLM of that name: a row for each person, a column for each phrase."""

    lvlm: str
    log_odds: Floats


LanguageJob: TypeAlias = VerifyJob | GroundJob
LanguageRequest: TypeAlias = Request[LanguageJob, Verdicts]


def together(requests: Sequence[Request[_Job, _Reply]]) -> Request[list[_Job], list[_Reply]]:
    """Make one request of several, whose replies each go to their own."""

    def accept(replies: list[_Reply]) -> None:
        for request, reply in zip(requests, replies, strict=True):
            request.accept(reply)

    return Request([request.job for request in requests], accept)
