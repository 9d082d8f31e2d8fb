"""What one person was doing in each of their remembered views."""

from weakref import WeakKeyDictionary, WeakSet

from ormot_ros.frame import Floats
from ormot_ros.language.query import Query
from ormot_ros.scoring.evidence import Context
from ormot_ros.scoring.memory import Memory, View
from ormot_ros.scoring.scorers import HOPELESS

_MOST_INSTANTS = 64


class Timeline:
    """`steps` has, for each phrase, the stamp and the belief of every view that is decided.

    A view is scored as a look is, but alone and with its surroundings.
    """

    def __init__(self, query: Query, memory: Memory) -> None:
        self.steps: dict[str, list[tuple[float, float]]] = {step: [] for step in query.steps}
        self._memory = memory
        self._decided: WeakSet[View] = WeakSet()
        self._features: WeakKeyDictionary[View, Floats] = WeakKeyDictionary()

    def unencoded(self) -> list[View]:
        """Give the views that the encoder has still to see."""
        return [view for view in self._undecided() if view not in self._features]

    def wanted(self, context: Context) -> list[View]:
        """Give the views that the LVLM has still to see."""
        return [v for v in self._undecided() if v in self._features or not context.vectors]

    def add_feature(self, view: View, feature: Floats, context: Context) -> None:
        """File the encoder's feature, which may rule every step out."""
        self._features[view] = feature
        priors = [context.scorer.prior(context.cues(feature, self._memory, s)) for s in self.steps]
        if max(priors) < HOPELESS:
            self._decide(view, priors)

    def add_verdict(self, view: View, log_odds: Floats, context: Context) -> None:
        """File the LVLM's verdict on each step."""
        cues = (context.cues(self._features.get(view), self._memory, step) for step in self.steps)
        self._decide(view, [b or 0.0 for b in map(context.scorer.belief, cues, log_odds)])

    def _undecided(self) -> list[View]:
        return [view for view in self._memory.views if view not in self._decided]

    def _decide(self, view: View, beliefs: list[float]) -> None:
        """Note a view's beliefs. When there are too many, a weak old one goes."""
        self._decided.add(view)
        for instants, belief in zip(self.steps.values(), beliefs, strict=True):
            instants.append((view.observation.stamp_s, belief))
            instants.sort()
            if len(instants) > _MOST_INSTANTS:
                instants.remove(min(instants[: _MOST_INSTANTS // 2], key=lambda each: each[1]))
