"""One sentence's search: whom to show the LVLM next, and whom to publish."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from scipy.special import expit

from ormot_ros.engine.jobs import GroundJob, Inquiry, Request, VerifyJob
from ormot_ros.engine.scene import Figure, Scene
from ormot_ros.engine.throttle import Throttle
from ormot_ros.frame import Floats
from ormot_ros.language import likeness
from ormot_ros.language.evidence import Evidence, Verdict, worth
from ormot_ros.language.memory import View
from ormot_ros.language.query import Query, Subject
from ormot_ros.settings import Settings


class Search:
    """Holds all that depends on the sentence, so a new sentence starts from a clean slate."""

    def __init__(self, query: Query) -> None:
        self.query = query
        self.vectors: dict[str, Floats] = {}
        self._evidence: dict[int, Evidence] = defaultdict(Evidence)
        self._throttle = Throttle()
        self._steps_next = False

    def beliefs(self, scene: Scene, settings: Settings) -> tuple[Floats, bool]:
        """Give each visible person's probability, and whether any is still to be judged."""
        for gone in self._evidence.keys() - scene.figures.keys():
            del self._evidence[gone]
        subjects = [self._subject(figure, scene, settings) for figure in scene.visible]
        waiting = any(
            len(subject.looks) < len(self.query.looks) or not all(subject.steps.values())
            for subject in subjects
        )
        return self.query.score(subjects), waiting

    def inquiry(self, scene: Scene, settings: Settings) -> Inquiry | None:
        """Choose the LVLM's next job, if one is due and anything is in doubt."""
        stamp_s, rate_hz = scene.now.frame.stamp_s, settings.grounding.rate_hz
        if not scene.visible or not self._throttle.is_due(stamp_s, rate_hz):
            return None
        looks = self._ground if settings.grounding.mode == "ground" else self._verify
        kinds = [looks] * bool(self.query.looks) + [self._retrace] * bool(self.query.steps)
        for kind in reversed(kinds) if self._steps_next else kinds:
            if inquiry := kind(scene, settings):
                self._throttle.spend(stamp_s, rate_hz)
                self._steps_next = kind is looks
                return inquiry
        return None

    def _subject(self, figure: Figure, scene: Scene, settings: Settings) -> Subject:
        evidence = self._evidence[figure.track.id]
        looks: Mapping[str, float] = {}
        stamp_s = scene.now.frame.stamp_s
        if pooled := evidence.pooled(figure.track.colour, stamp_s, settings.grounding.trust_s):
            fused = 0.5 * pooled[0] + 0.5 * (self._likeness(figure) - 1)
            looks = dict(zip(self.query.looks, expit(fused).tolist(), strict=True))
        steps = {
            phrase: [(each.stamp_s, float(expit(each.log_odds[column]))) for each in evidence.steps]
            for column, phrase in enumerate(self.query.steps)
        }
        return Subject(figure.trajectory, looks, steps)

    def _likeness(self, figure: Figure) -> Floats:
        feature = figure.track.feature
        if feature is None or not self.vectors:
            return np.zeros(len(self.query.looks))
        return np.array([likeness.log_odds(feature, self.vectors[p]) for p in self.query.looks])

    def _verify(self, scene: Scene, settings: Settings) -> Inquiry | None:
        stamp_s, wanted = scene.now.frame.stamp_s, []
        for figure in scene.visible:
            evidence, colour = self._evidence[figure.track.id], figure.track.colour
            judged = {each.stamp_s for each in evidence.looks}
            fresh = [view for view in figure.memory.views if view.stamp_s not in judged]
            pooled = evidence.pooled(colour, stamp_s, settings.grounding.trust_s)
            known = pooled[1] if pooled else 0
            if fresh and known < 1.5:
                view = max(fresh, key=lambda view: worth(view, colour, stamp_s))
                wanted.append((self._likeness(figure).max() - 4 * known, evidence, view))
        wanted.sort(key=lambda each: -each[0])
        chosen = [each[1:] for each in wanted[: settings.grounding.views]]
        job = VerifyJob(tuple(view.portrait for _, view in chosen), self.query.looks)
        return Request(job, partial(_file_looks, chosen)) if chosen else None

    def _retrace(self, scene: Scene, settings: Settings) -> Inquiry | None:
        wanted = []
        for figure in scene.visible:
            evidence = self._evidence[figure.track.id]
            judged = {each.stamp_s for each in evidence.steps}
            wanted += [(evidence, v) for v in figure.memory.views if v.stamp_s not in judged]
        chosen = sorted(wanted, key=lambda each: len(each[0].steps))[: settings.grounding.views]
        job = VerifyJob(tuple(view.scene for _, view in chosen), self.query.steps)

        def accept(log_odds: Floats) -> None:
            for (evidence, view), row in zip(chosen, log_odds, strict=True):
                evidence.add_step(Verdict(view.stamp_s, view.quality, view.colour, row))

        return Request(job, accept) if chosen else None

    def _ground(self, scene: Scene, settings: Settings) -> Inquiry | None:
        now = scene.now
        seen = [(self._evidence[each.track.id], each.track.colour) for each in scene.visible]

        def accept(log_odds: Floats) -> None:
            for (evidence, colour), row in zip(seen, log_odds, strict=True):
                evidence.looks.append(Verdict(now.frame.stamp_s, 1.0, colour, row))

        return Request(GroundJob(now.image, scene.boxes() * now.scale, self.query.looks), accept)


def _file_looks(chosen: Sequence[tuple[Evidence, View]], log_odds: Floats) -> None:
    for (evidence, view), row in zip(chosen, log_odds, strict=True):
        evidence.looks.append(Verdict(view.stamp_s, view.quality, view.colour, row))
