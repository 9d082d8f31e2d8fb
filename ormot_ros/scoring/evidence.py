"""All that is known about how one person fits one sentence."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from ormot_ros.frame import Floats
from ormot_ros.language.query import Query
from ormot_ros.scoring.cues import VERDICT, Cues, TextVectors, encoder_cues
from ormot_ros.scoring.memory import Memory, View
from ormot_ros.scoring.observation import Measurement, Observation, pool
from ormot_ros.scoring.scorers import HOPELESS, Scorer

_MOST_VERDICTS = 8
_WANTED_VERDICTS = 2
_MUCH_BETTER = 1.8
_REVIEW_S = 0.5


@dataclass(frozen=True)
class Context:
    """What all the evidence for a sentence shares. `others` gives the features of all but one."""

    scorer: Scorer
    vectors: TextVectors | None
    others: Callable[[Memory], Floats]
    trust_s: float

    def cues(self, feature: Floats | None, memory: Memory, phrase: str) -> Cues | None:
        """Give the encoder's cues, if it has seen both the person and the phrase."""
        if feature is None or self.vectors is None:
            return None
        return encoder_cues(feature, self.others(memory), self.vectors, phrase)


class Evidence:
    """How someone looks. `looks` has the phrases that are decided, from `cues`.

    The LVLM should see `wanted` next, if there is such a view, in the order of `urgency`.
    """

    def __init__(self, query: Query, memory: Memory) -> None:
        self.looks: dict[str, float] = {}
        self.cues: dict[str, Cues] = {}
        self.wanted: View | None = None
        self.urgency = 0.0
        self._query, self._memory = query, memory
        self._verdicts: deque[Measurement] = deque(maxlen=_MOST_VERDICTS)
        self._reviewed: object = None
        self._reviewed_s = -math.inf

    def add(self, observation: Observation, log_odds: Floats) -> None:
        """File the LVLM's verdict on each look."""
        self._verdicts.append(Measurement(observation, log_odds))
        self._reviewed = None

    def review(self, stamp_s: float, colour: Floats | None, context: Context) -> None:
        """Bring everything up to date, if there is anything new."""
        memory, scorer = self._memory, context.scorer
        state = memory.revision, type(scorer)
        if state == self._reviewed and stamp_s - self._reviewed_s < _REVIEW_S:
            return
        self._reviewed, self._reviewed_s = state, stamp_s
        trusted = [
            each
            for each in self._verdicts
            if stamp_s - each.observation.stamp_s <= context.trust_s
            and each.observation.clarity(colour)
        ]
        verdict, feature = pool(trusted, colour, stamp_s), memory.feature(colour, stamp_s)
        self.looks, self.cues, hope = {}, {}, 0.0
        for column, look in enumerate(self._query.looks):
            cues = context.cues(feature, memory, look)
            prior, belief = scorer.prior(cues), None
            if prior < HOPELESS:
                belief = prior
            elif verdict is not None:
                belief = scorer.belief(cues, verdict[column])
            if belief is not None:
                self.looks[look] = belief
            if cues:
                self.cues[look] = cues if verdict is None else {**cues, VERDICT: verdict[column]}
            hope = max(hope, prior)
        self.wanted = None
        if hope >= HOPELESS:
            self._choose([each.observation for each in trusted], hope, stamp_s, colour, context)

    def _choose(
        self,
        judged: list[Observation],
        hope: float,
        stamp_s: float,
        colour: Floats | None,
        context: Context,
    ) -> None:
        """Want a second opinion, a much better view, or a new one before the last runs out."""
        recent = [each for each in judged if stamp_s - each.stamp_s <= context.trust_s / 2]
        is_enough = len(judged) >= _WANTED_VERDICTS and recent
        bar = _MUCH_BETTER * max(each.clarity(colour) for each in recent) if is_enough else 0
        views = [
            view
            for view in self._memory.views
            if view.observation not in judged
            and view.observation.clarity(colour) > bar
            and stamp_s - view.observation.stamp_s <= context.trust_s / 2
        ]
        self.wanted = max(views, key=lambda v: v.observation.worth(colour, stamp_s), default=None)
        self.urgency = hope / (1 + 2 * len(recent))
