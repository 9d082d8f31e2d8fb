"""The features of the people seen lately, against which each person is set."""

from collections.abc import Collection

import numpy as np

from ormot_ros.frame import Floats
from ormot_ros.identity.identity import Identity
from ormot_ros.scoring.cues import Others
from ormot_ros.scoring.memory import Memory
from ormot_ros.scoring.observation import Observation

_MOST_PEOPLE = 40


class Crowd:
    """Keeps each one's running feature, beyond the end of their track."""

    def __init__(self) -> None:
        self._features: dict[int, Floats] = {}

    def add(self, person: Identity, observation: Observation, feature: Floats) -> None:
        """Give someone what the encoder made of them."""
        person.memory.add_feature(observation, feature)
        self._features.pop(person.id, None)
        if (running := person.memory.feature(None, observation.stamp_s)) is not None:
            self._features = dict([*self._features.items(), (person.id, running)][-_MOST_PEOPLE:])

    def others(self, memory: Memory, tracked: Collection[Identity]) -> Others:
        """Give the features of all but the person who has that memory."""
        others = [each for each in tracked if each.memory is not memory]
        own = [each.id for each in tracked if each.memory is memory]
        return Others(
            np.array([each.track.feature for each in others if each.track.feature is not None]),
            np.array([feature for key, feature in self._features.items() if key not in own]),
        )
