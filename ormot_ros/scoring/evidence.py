"""All that is known about how one person fits one sentence."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ormot_ros.frame import Floats
from ormot_ros.language.query import Query
from ormot_ros.scoring import likeness
from ormot_ros.scoring.belief import belief, promise
from ormot_ros.scoring.claims import split
from ormot_ros.scoring.memory import Memory, View
from ormot_ros.scoring.observation import Measurement, Observation, Pooled, pool

_MOST_LOOKS = 8
_MOST_STEPS = 64
_REVIEW_S = 0.5
_HOPELESS = 0.1
_DOUBTFUL = (0.15, 0.75)
_WEIGHT_WHEN_SURE, _WEIGHT_WHEN_DOUBTFUL = 1.0, 3.0


@dataclass(frozen=True)
class Context:
    """What every evidence of a search shares.

    A small LVLM cannot outweigh a firm No from CLIP, so it is not asked to. Any other is.
    """

    vectors: Mapping[str, Floats]
    crowd: Floats | None
    trust_s: float
    is_lvlm_small: bool


class Evidence:
    """`Query.score` reads `looks` and `steps`; `urgency` orders the queue for the LVLM."""

    def __init__(self, query: Query, memory: Memory) -> None:
        self.looks: dict[str, float] = {}
        self.steps: dict[str, list[tuple[float, float]]] = {step: [] for step in query.steps}
        self.urgency = 0.0
        self._query, self._memory = query, memory
        self._measurements: deque[Measurement] = deque(maxlen=_MOST_LOOKS)
        self._retraced: list[Observation] = []
        self._reviewed: object = None

    def add_look(self, observation: Observation, log_odds: Floats) -> None:
        """File the LVLM's word on how the person looks."""
        self._measurements.append(Measurement(observation, log_odds))
        self._reviewed = None

    def add_step(self, observation: Observation, log_odds: Floats) -> None:
        """File its word on what they were doing. When there are too many, a weak old one goes."""
        self._retraced = [
            observation,
            *(v.observation for v in self._memory.views if v.observation in self._retraced),
        ]
        for step, values in _by_phrase(self._query.steps, log_odds).items():
            timeline = self.steps[step]
            timeline.append((observation.stamp_s, belief(step, None, values)))
            timeline.sort()
            if len(timeline) > _MOST_STEPS:
                timeline.remove(min(timeline[: _MOST_STEPS // 2], key=lambda each: each[1]))

    def unjudged_looks(self) -> list[View]:
        """Give the remembered views whose looks the LVLM has not seen."""
        judged = [measurement.observation for measurement in self._measurements]
        return [view for view in self._memory.views if view.observation not in judged]

    def unjudged_steps(self) -> list[View]:
        """Give the remembered views in which the LVLM has not looked for the steps."""
        return [view for view in self._memory.views if view.observation not in self._retraced]

    def review(self, stamp_s: float, colour: Floats | None, context: Context) -> None:
        """Bring `looks` and `urgency` up to date, if there is anything new."""
        features = self._memory.features
        state = stamp_s // _REVIEW_S, features[-1].observation if features else None
        if state == self._reviewed or not self._query.looks:
            return
        self._reviewed = state
        oldest_s = stamp_s - context.trust_s
        trusted = [each for each in self._measurements if each.observation.stamp_s >= oldest_s]
        verdict = pool(trusted, colour, stamp_s)
        clip = {}
        wants_clip = not verdict or context.is_lvlm_small
        if wants_clip and context.crowd is not None and (seen := pool(features, colour, stamp_s)):
            both = np.stack([seen.values, context.crowd])
            clip = {look: likeness.log_odds(look, both, v) for look, v in context.vectors.items()}
        if verdict:
            age_s = stamp_s - max(each.observation.stamp_s for each in trusted)
            self._weigh(verdict, clip, is_old=age_s > context.trust_s / 2)
        else:
            self._await(clip, may_rule_out=context.is_lvlm_small)

    def _await(self, clip: Mapping[str, Floats], *, may_rule_out: bool) -> None:
        """Queue by CLIP's opinion, which alone never says that a look fits."""
        hopes = {look: promise(look, values) for look, values in clip.items()}
        self.looks = {look: p for look, p in hopes.items() if may_rule_out and p < _HOPELESS}
        is_open = len(self.looks) < len(self._query.looks)
        self.urgency = 1 + max(hopes.values(), default=0) if is_open else 0

    def _weigh(self, verdict: Pooled, clip: Mapping[str, Floats], *, is_old: bool) -> None:
        """Fuse the two models, and ask for a second look if that leaves doubt."""
        said = _by_phrase(self._query.looks, verdict.values)
        self.looks = {look: belief(look, clip.get(look), values) for look, values in said.items()}
        is_doubtful = any(_DOUBTFUL[0] < value < _DOUBTFUL[1] for value in self.looks.values())
        wanted = _WEIGHT_WHEN_DOUBTFUL if is_doubtful else _WEIGHT_WHEN_SURE
        lacking = 1.0 if is_old else max(0.0, 1 - verdict.weight / wanted)
        self.urgency = lacking * max(self.looks.values()) ** 0.5


def _by_phrase(phrases: Sequence[str], log_odds: Floats) -> dict[str, Floats]:
    is_whole = len(log_odds) == len(phrases)
    starts = np.cumsum([1 if is_whole else len(split(phrase)) for phrase in phrases])[:-1]
    return dict(zip(phrases, np.split(log_odds, starts), strict=True))
