"""All that is known about how one person fits one sentence."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from scipy.special import logit

from ormot_ros.frame import Floats
from ormot_ros.language.query import Query
from ormot_ros.scoring.cues import VERDICT, Cues, Others, TextVectors, encoder_cues
from ormot_ros.scoring.memory import Memory, View
from ormot_ros.scoring.observation import Measurement, Observation, pool
from ormot_ros.scoring.scorers import HOPELESS, Scorer

_MOST_VERDICTS = 8
# A verdict varies by about 2 from view to view, so a belief near the threshold wants some more.
_UNSURE_LOG_ODDS, _VERDICTS_TO_SETTLE = 1.0, 2
_MUCH_BETTER = 2.0
_CLEAR_YES = 3.5
_REVIEW_S = 0.5


@dataclass(frozen=True)
class Context:
    """What all the evidence for a sentence shares. `others` gives the features of all but one."""

    scorer: Scorer
    vectors: TextVectors | None
    others: Callable[[Memory], Others]
    trust_s: float
    threshold: float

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
            # The LVLM is slow, so it is not asked unless its Yes would make a match.
            at_best = scorer.belief(cues, _CLEAR_YES) or 0.0
            can_match = at_best >= min(context.threshold, 0.5)
            if verdict is not None:
                belief = scorer.belief(cues, verdict[column])
            elif prior < HOPELESS:
                belief = prior
            elif cues and not can_match:
                belief = min(prior, at_best)
            if belief is not None:
                self.looks[look] = belief
            if cues:
                self.cues[look] = cues if verdict is None else {**cues, VERDICT: verdict[column]}
            hope = max(hope, prior * can_match)
        recent = [each for each in trusted if _is_recent(each.observation, stamp_s, context)]
        is_open = hope >= HOPELESS
        self.wanted = self._next_view(recent, stamp_s, colour, context) if is_open else None
        self.urgency = hope / (1 + 2 * len(recent))

    def _next_view(
        self, recent: list[Measurement], stamp_s: float, colour: Floats | None, context: Context
    ) -> View | None:
        """Want a first verdict, more while a belief is unsure, or one on a much better view."""
        is_unsure = len(recent) < _VERDICTS_TO_SETTLE and any(
            abs(logit(belief) - logit(context.threshold)) < _UNSURE_LOG_ODDS
            for belief in self.looks.values()
        )
        best = max((each.observation.clarity(colour) for each in recent), default=0)
        judged = [each.observation for each in self._verdicts]
        clarities = {
            view: view.observation.clarity(colour)
            for view in self._memory.views
            if view.observation not in judged and _is_recent(view.observation, stamp_s, context)
        }
        view = max(clarities, key=clarities.__getitem__, default=None)
        bar = best * (1 / _MUCH_BETTER if is_unsure else _MUCH_BETTER)
        return view if view and clarities[view] > bar else None


def _is_recent(observation: Observation, stamp_s: float, context: Context) -> bool:
    """Tell whether a verdict on it needs no renewal yet."""
    return stamp_s - observation.stamp_s <= context.trust_s / 2
