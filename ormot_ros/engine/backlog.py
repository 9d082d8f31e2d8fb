"""The newcomers who await their first feature, when the encoder cannot keep up with a crowd."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ormot_ros.engine.crowd import Crowd
from ormot_ros.engine.jobs import CropJob, Request
from ormot_ros.frame import Floats, Image
from ormot_ros.identity.gallery import Sample
from ormot_ros.identity.identity import Identity
from ormot_ros.scoring.hunch import Hunch

_CROPS_A_TURN = 2
# A claim is a hunch, in standard deviations, and these add to it.
_QUALITY_WEIGHT, _PER_SECOND = 0.5, 0.1


class Entry(NamedTuple):
    """Someone's best sight so far, and since when they have waited."""

    person: Identity
    sample: Sample
    crop: Image
    since_s: float


class Backlog:
    """Whoever may well be meant goes first, and nobody waits for ever."""

    def __init__(self, crowd: Crowd) -> None:
        self._crowd = crowd
        self._entries: dict[Identity, Entry] = {}

    def offer(self, person: Identity, sample: Sample, crop: Image) -> None:
        """Keep a sight of someone, unless a better one is kept."""
        seen = sample.observation
        entry = self._entries.setdefault(person, Entry(person, sample, crop, seen.stamp_s))
        if seen.quality > entry.sample.observation.clarity(seen.colour):
            self._entries[person] = entry._replace(sample=sample, crop=crop)

    def keep(self, people: Collection[Identity]) -> None:
        """Forget everyone else, and whoever has a feature by now."""
        self._entries = {
            person: entry
            for person, entry in self._entries.items()
            if person in people and not person.memory.features
        }

    def request(self, hunches: Sequence[Hunch], stamp_s: float) -> Request[CropJob, Floats] | None:
        """Ask about those with the best claims. Whoever the detector has lost can wait."""

        def claim(entry: Entry) -> float:
            fit = max((hunch(entry.sample.embedding) for hunch in hunches), default=0)
            clarity = _QUALITY_WEIGHT * math.log(entry.sample.observation.quality)
            return fit + clarity + _PER_SECOND * (stamp_s - entry.since_s)

        waiting = [each for each in self._entries.values() if not each.person.track.missed_s]
        chosen = sorted(waiting, key=claim, reverse=True)[:_CROPS_A_TURN]

        def accept(features: Floats) -> None:
            for (person, sample, *_), feature in zip(chosen, features, strict=True):
                person.track.feature = feature
                self._crowd.add(person, sample.observation, feature)
                del self._entries[person]

        return Request(CropJob(tuple(each.crop for each in chosen)), accept) if chosen else None
