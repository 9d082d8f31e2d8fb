"""The work that the engine hands to the models, and what comes back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from ormot_ros.frame import Floats, Image
from ormot_ros.tracking.track import Detections

_Job = TypeVar("_Job")
_Reply = TypeVar("_Reply")


@dataclass(frozen=True)
class Request(Generic[_Job, _Reply]):
    """A job for a model, and what to call with its reply, however late that comes."""

    job: _Job
    accept: Callable[[_Reply], None]


@dataclass(frozen=True)
class DetectionJob:
    """Find the people in an image, and encode `phrases` for comparing with them.

    `known` are the boxes of people whose feature is still fresh. With `only`, the job wants just
    the people who fit that sentence.
    """

    image: Image
    threshold: float
    known: Floats
    phrases: tuple[str, ...] = ()
    only: str | None = None


@dataclass(frozen=True)
class Perceived:
    """The detections, and CLIP's vectors for each phrase."""

    detections: Detections
    vectors: dict[str, Floats]


@dataclass(frozen=True)
class VerifyJob:
    """Say how well each crop fits each phrase. The answer is log-odds, a row for each crop."""

    crops: tuple[Image, ...]
    phrases: tuple[str, ...]


@dataclass(frozen=True)
class GroundJob:
    """Box each phrase, and verify the people covered. The answer has a row for each of `boxes`."""

    image: Image
    boxes: Floats
    phrases: tuple[str, ...]


Inquiry: TypeAlias = Request[VerifyJob | GroundJob, Floats]
