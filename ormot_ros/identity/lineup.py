"""An appearance held against everyone who is remembered."""

from collections.abc import Mapping, Sequence

import numpy as np

from ormot_ros.frame import Floats, unit
from ormot_ros.identity.gallery import Appearance, Gallery
from ormot_ros.scoring.cues import Cues
from ormot_ros.tracking.colour import likeness

# One person is hardly ever less like themselves than this.
_UNLIKE = {"colour": 0.65, "embedding": 0.6, "distinction": 0.1}
CUE_SETS = tuple(
    tuple(cue for name in names for cue in (name, f"{name} lead"))
    for names in (("colour", "distinction"), ("colour", "embedding"), ("colour",))
)
"""What decides in a crowd, among a few people, and without embeddings."""
_SHORTLIST = 6
_PEOPLE_FOR_USUAL = 4


class Lineup:
    """The galleries as they stand in one detector pass."""

    def __init__(self, galleries: Mapping[int, Gallery]) -> None:
        self._galleries = {key: each for key, each in galleries.items() if not each.is_empty}
        self._colours = np.array([each.mean_colour for each in self._galleries.values()])
        means = [e.mean_embedding for e in galleries.values() if e.mean_embedding is not None]
        self._usual = np.mean(means, axis=0) if len(means) >= _PEOPLE_FOR_USUAL else None

    def cues(
        self,
        appearance: Appearance,
        spans_s: Sequence[tuple[float, float]],
        *,
        also: int | None = None,
        without: int | None = None,
    ) -> dict[int, Cues]:
        """Compare someone who was seen in `spans_s` with the few people who are most like them.

        A lead is over the likeliest person who is surely another, since they were seen beside
        one of the two. It shows whether looking so much alike is rare here.
        """
        if not self._galleries:
            return {}
        keys = list(self._galleries)
        best = np.argsort(-likeness(self._colours, appearance.colour))[: _SHORTLIST + 1]
        listed = ({keys[row] for row in best} | {also}) - {without}
        galleries = {key: each for key, each in self._galleries.items() if key in listed}
        measured = {key: self._likenesses(each, appearance) for key, each in galleries.items()}
        result: dict[int, Cues] = {}
        for key, gallery in galleries.items():
            if measured[key]["colour"] > _UNLIKE["colour"] or key == also:
                others = [
                    measured[other]
                    for other, each in galleries.items()
                    if other != key
                    if each.was_seen_in(gallery.spans_s) or each.was_seen_in(spans_s)
                ]
                result[key] = measured[key] | {
                    f"{name} lead": value - max(each.get(name, -1) for each in [_UNLIKE, *others])
                    for name, value in measured[key].items()
                }
        return result

    def _likenesses(self, gallery: Gallery, appearance: Appearance) -> dict[str, float]:
        likenesses = {"colour": gallery.likeness(appearance.colour)}
        ours, theirs = appearance.embedding, gallery.mean_embedding
        if ours is not None and theirs is not None:
            likenesses["embedding"] = _cosine(ours, theirs)
            if self._usual is not None:  # Most of any embedding says "a person, in this place".
                likenesses["distinction"] = _cosine(ours - self._usual, theirs - self._usual)
        return likenesses


def _cosine(first: Floats, second: Floats) -> float:
    return float(unit(first) @ unit(second))
