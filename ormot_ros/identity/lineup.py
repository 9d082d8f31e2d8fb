"""An appearance held against everyone who is remembered."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ormot_ros.frame import Floats, unit
from ormot_ros.identity.gallery import Appearance, Gallery
from ormot_ros.identity.metric import Metric
from ormot_ros.identity.presence import Presence
from ormot_ros.scoring.cues import Cues
from ormot_ros.tracking.colour import likeness

# One person is hardly ever less like themselves than this.
_UNLIKE = {"colour": 0.65, "embedding": 0.1}
CUE_SETS = (("colour", "embedding", "embedding lead"), ("colour", "colour lead"))
"""What decides with embeddings, and without."""
_SHORTLIST = 6
# The mean of a crowd of this many is half taken for the usual person.
_SMALL_CROWD = 1


class Lineup:
    """The galleries as they stand in one detector pass."""

    def __init__(self, galleries: Mapping[int, Gallery], metric: Metric) -> None:
        self._galleries = {key: each for key, each in galleries.items() if not each.is_empty}
        self._colours = np.array([each.mean_colour for each in self._galleries.values()])
        self._means = {
            key: each.mean_embedding
            for key, each in galleries.items()
            if each.mean_embedding is not None
        }
        self._metric = metric

    def cues(
        self,
        appearance: Appearance,
        presence: Presence,
        *,
        also: int | None = None,
        without: int | None = None,
    ) -> dict[int, Cues]:
        """Compare someone who was seen in `presence` with the few people who are most like them.

        A lead is over the likeliest person who is surely another, since they were seen beside
        one of the two. It shows whether looking so much alike is rare here.
        """
        if not self._galleries:
            return {}
        cosines = self._cosines(appearance.embedding)
        colours = zip(self._galleries, likeness(self._colours, appearance.colour), strict=True)
        rough = {key: value + cosines.get(key, 0) for key, value in colours if key != without}
        listed = {*sorted(rough, key=lambda key: -rough[key])[:_SHORTLIST], also}
        galleries = {key: each for key, each in self._galleries.items() if key in listed}
        measured = {
            key: {"colour": gallery.likeness(appearance.colour)}
            | ({"embedding": cosines[key]} if key in cosines else {})
            for key, gallery in galleries.items()
        }
        result: dict[int, Cues] = {}
        for key, gallery in galleries.items():
            if key == also or any(value > _UNLIKE[name] for name, value in measured[key].items()):
                others = [
                    measured[other]
                    for other, each in galleries.items()
                    if other != key
                    if any(map(each.presence.overlaps, (gallery.presence, presence)))
                ]
                result[key] = measured[key] | {
                    f"{name} lead": value - max(each.get(name, -1) for each in [_UNLIKE, *others])
                    for name, value in measured[key].items()
                }
        return result

    def _cosines(self, embedding: Floats | None) -> dict[int, float]:
        if embedding is None or not self._means:
            return {}
        usual, distinctions = self._crowd
        cosines = distinctions @ unit(self._metric.whiten(embedding) - usual)
        return dict(zip(self._means, cosines.tolist(), strict=True))

    @cached_property
    def _crowd(self) -> tuple[Floats, Floats]:
        """The usual embedding, which says "a person, in this place", and everyone's way from it."""
        means = self._metric.whiten(np.array(list(self._means.values())))
        usual = means.sum(axis=0) / (len(means) + _SMALL_CROWD)
        return usual, unit(means - usual)
