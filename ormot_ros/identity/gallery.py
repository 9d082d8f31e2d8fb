"""How one person has looked, and when they were seen, in a bounded space."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ormot_ros.frame import Floats
from ormot_ros.identity.presence import Presence
from ormot_ros.scoring.observation import Observation
from ormot_ros.tracking import colour

_MOST_COLOURS, _MOST_EMBEDDINGS = 12, 30
_NEAREST = 2
CLEAR_SHARE = 0.35


class Sample(NamedTuple):
    """One detection of someone, and the share of it that other people hide."""

    observation: Observation
    embedding: Floats | None
    hidden: float
    is_headless: bool = False

    @property
    def is_clear(self) -> bool:
        """Whether it shows this person rather than their neighbours."""
        return self.hidden < CLEAR_SHARE and self.observation.colour is not None


class Appearance(NamedTuple):
    """The mean of some clear samples, and how many they were."""

    colour: Floats
    embedding: Floats | None
    samples: int

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "Appearance | None":
        """Average the samples that are clear, if any is."""
        clear = [each for each in samples if each.is_clear]
        colours = [c for each in clear if (c := each.observation.colour) is not None]
        embeddings = [each.embedding for each in clear if each.embedding is not None]
        if not colours:
            return None
        embedding = np.mean(embeddings, axis=0) if embeddings else None
        return cls(
            colour.normalised(np.sum(colours, axis=0, dtype=np.float32)), embedding, len(clear)
        )


class Gallery:
    """Holds vectors, and never a picture.

    Colours change with the view, so a few unlike ones are kept. Of the embeddings, the mean
    serves as well.
    """

    def __init__(self) -> None:
        self.presence = Presence()
        self.mean_colour: Floats | None = None
        self.mean_embedding: Floats | None = None
        self._colours: list[Floats] = []
        self._embeddings = 0

    @property
    def is_empty(self) -> bool:
        """Whether the person has never been seen clearly."""
        return not self._colours

    def add(self, appearance: Appearance) -> None:
        """Remember an appearance."""
        self._add_colour(appearance.colour)
        self._add_embedding(appearance.embedding, 1)

    def likeness(self, signature: Floats) -> float:
        """Say how like the nearest remembered colours some others are."""
        return float(
            np.sort(colour.likeness(np.array(self._colours), signature))[-_NEAREST:].mean()
        )

    def absorb(self, other: "Gallery") -> None:
        """Take in another gallery of the same person."""
        for signature in other._colours:
            self._add_colour(signature)
        self._add_embedding(other.mean_embedding, other._embeddings)
        self.presence.absorb(other.presence)

    def _add_colour(self, signature: Floats) -> None:
        """Keep a signature. When there are too many, the two most alike become one."""
        kept = self._colours
        kept.append(signature)
        if len(kept) > _MOST_COLOURS:
            alike = np.triu(colour.likeness(np.array(kept), np.array(kept)) + 2, 1)
            first, second = map(int, np.unravel_index(alike.argmax(), alike.shape))
            kept[first] = colour.normalised(kept[first] + kept.pop(second))
        self.mean_colour = colour.normalised(np.sum(kept, axis=0))

    def _add_embedding(self, embedding: Floats | None, count: int) -> None:
        if embedding is not None:
            self._embeddings = min(self._embeddings + count, _MOST_EMBEDDINGS)
            mean = embedding if self.mean_embedding is None else self.mean_embedding
            self.mean_embedding = mean + (embedding - mean) * count / self._embeddings
