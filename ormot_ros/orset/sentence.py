"""One card on the review page, and the boxes that it stands for."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, Field

from ormot_ros.evaluation.annotations import Annotation, Tracks
from ormot_ros.geometry.intervals import contain, joined
from ormot_ros.orset.types import DescriptionType

Ranges: TypeAlias = list[tuple[int, int]]


class Sentence(BaseModel, frozen=True):
    """`ids` and `frames` stay as they were typed, so that a half-finished edit is saved too.

    The methods that read them raise ValueError, with what to mend.
    """

    key: Annotated[str, Field(pattern=r"^[a-z0-9-]{1,80}$")]
    person: int
    text: str
    ids: str
    frames: str
    types: tuple[DescriptionType, ...] = ()
    status: Literal["draft", "edited", "accepted", "rejected"] = "draft"
    revision: int = 0

    @property
    def wording(self) -> str:
        """What cards share if they hold one sentence, however it was typed."""
        return " ".join(unicodedata.normalize("NFKC", self.text).casefold().split()).rstrip(" .")

    def people(self) -> set[int]:
        """Read the ids."""
        try:
            return {int(word) for word in re.findall(r"[^\s,;]+", self.ids)}
        except ValueError:
            raise ValueError("Give the people as ids, such as 3, 8.") from None

    def ranges(self) -> Ranges:
        """Read the frames."""
        ranges = []
        for part in filter(str.strip, re.split(r"[,;]", self.frames)):
            match = re.fullmatch(r"\s*(\d+)\s*(?:(?:[-–—:]|\.\.|to)\s*(\d+)\s*)?", part, re.I)
            if not match or int(match[1]) > int(match[2] or match[1]):
                raise ValueError("Give the frames as ranges, such as 120-450, 600-860.")
            ranges.append((int(match[1]), int(match[2] or match[1])))
        return joined(ranges)

    def tracks(self, labels: Annotation) -> Tracks:
        """Give its people's boxes in its frames."""
        if not self.text.strip():
            raise ValueError("The sentence is empty.")
        ids, ranges = self.people(), self.ranges()
        tracks = {
            frame: {person: people[person] for person in ids & people.keys()}
            for frame, people in labels.tracks.items()
            if not ids.isdisjoint(people) and contain(ranges, frame)
        }
        if absent := ids.difference(*tracks.values()):
            raise ValueError(f"Person {min(absent)} has no box in these frames.")
        return tracks


def spans(labels: Annotation, people: set[int]) -> Iterator[tuple[int, int]]:
    """Give the runs of labelled frames in which any of some people is present."""
    labelled = sorted(labels.scored_frames or range(max(labels.tracks, default=0) + 1))
    for is_absent, run in groupby(
        labelled, lambda at: people.isdisjoint(labels.tracks.get(at, ()))
    ):
        if not is_absent:
            span = list(run)
            yield span[0], span[-1]


def format_ranges(ranges: Iterable[tuple[int, int]]) -> str:
    """Write ranges of frames as the page takes them."""
    return ", ".join(f"{first}-{last}" for first, last in ranges)
