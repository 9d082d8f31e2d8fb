"""The work that the engine hands to the models, and what comes back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from ormot_ros.frame import Floats, Image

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
class DetectionJob:
    """Find the people in an image. The reply is their `Detections`.

    `known` are the boxes of people whose feature is still fresh. With a `sentence`, the job wants
    only the people who fit it.
    """

    image: Image
    threshold: float
    known: Floats
    sentence: str = ""


@dataclass(frozen=True)
class TextJob:
    """Encode phrases for comparing with people's features. The reply has each one's vectors."""

    phrases: tuple[str, ...]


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


@dataclass(frozen=True)
class Verdicts:
    """Log-odds, a row for each person: a column for each phrase or, if itemised, for each claim."""

    log_odds: Floats
    is_itemised: bool = False


LanguageRequest: TypeAlias = Request[VerifyJob | GroundJob, Verdicts]
