"""One sentence's search: how well each person fits, and whom to show the models next."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ormot_ros.engine.jobs import (
    CropJob,
    GroundJob,
    LanguageRequest,
    Request,
    TextJob,
    Verdicts,
    VerifyJob,
)
from ormot_ros.engine.throttle import Throttle
from ormot_ros.engine.world import World
from ormot_ros.frame import Floats
from ormot_ros.geometry.ring import as_boxes
from ormot_ros.identity.identity import Identity
from ormot_ros.language.query import Assessment, Query, Subject
from ormot_ros.scoring.cues import TextVectors
from ormot_ros.scoring.evidence import Context, Evidence
from ormot_ros.scoring.hunch import Hunch
from ormot_ros.scoring.memory import View
from ormot_ros.scoring.observation import Observation
from ormot_ros.scoring.scorers import AtItsWord, Scorer, Scorers
from ormot_ros.scoring.timeline import Timeline
from ormot_ros.settings import Settings


class Candidate(NamedTuple):
    """Someone, and all that is known of how they fit the sentence."""

    identity: Identity
    evidence: Evidence
    timeline: Timeline


class Search:
    """Holds all that depends on the sentence, so a new sentence starts from a clean slate."""

    def __init__(self, query: Query, scorers: Scorers) -> None:
        self.query = query
        self.hunch: Hunch | None = None
        self._phrases = tuple(dict.fromkeys(query.looks + query.steps))
        self._scorers = scorers
        self._scorer: Scorer = AtItsWord()
        self._vectors: TextVectors | None = None
        self._candidates: dict[Identity, Candidate] = {}
        self._throttle, self._crop_throttle = Throttle(), Throttle()
        self._steps_next = False

    def candidates(self, world: World) -> list[Candidate]:
        """Give the people in view, with their evidence up to date."""
        kept = self._candidates
        self._candidates = {
            each: kept.get(each)
            or Candidate(each, Evidence(self.query, each.memory), Timeline(self.query, each.memory))
            for each in world.registry.identities
        }
        in_view = [self._candidates[each] for each in world.visible if each in self._candidates]
        context = self._context(world)
        for identity, evidence, _ in in_view if self.query.looks else ():
            evidence.review(world.now.frame.stamp_s, identity.track.colour, context)
        return in_view

    def subjects(self, world: World) -> dict[int, Subject]:
        """Give the people in view by their ids, as the query scores them."""
        return {
            identity.id: Subject(identity.trajectory, evidence.looks, timeline.steps)
            for identity, evidence, timeline in self.candidates(world)
        }

    def assess(self, subjects: Sequence[Subject]) -> Assessment:
        """Score some people on the sentence."""
        return self.query.assess(subjects)

    def is_judged(self, subject: Subject) -> bool:
        """Tell whether the models have had their say on someone."""
        return len(subject.looks) == len(self.query.looks) and all(subject.steps.values())

    def hope(self, person: Identity) -> float:
        """Say how likely someone is to fit, if they are encoded and the LVLM has yet to look."""
        known = self._candidates.get(person)
        return (
            known.evidence.urgency
            if known and known.evidence.cues and not known.evidence.looks
            else 0
        )

    def text_request(self, settings: Settings) -> Request[TextJob, TextVectors] | None:
        """Ask for the phrases' vectors, if they are still wanting."""

        def accept(vectors: TextVectors) -> None:
            self._vectors, self._candidates = vectors, {}
            self.hunch = Hunch(vectors, self.query.looks)

        return Request(TextJob(self._phrases), accept) if self._awaits_text(settings) else None

    def crop_request(self, world: World) -> Request[CropJob, Floats] | None:
        """Ask for the features of views in which someone may be taking a step."""
        when = world.now.frame.stamp_s, world.settings.grounding.rate_hz
        if not (self.query.steps and self._vectors and self._crop_throttle.is_due(*when)):
            return None
        self._crop_throttle.spend(*when)
        chosen = self._first(world, ((t, t.unencoded()) for *_, t in self.candidates(world)))

        def accept(features: Floats) -> None:
            for (timeline, view), feature in zip(chosen, features, strict=True):
                timeline.add_feature(view, feature, self._context(world))

        job = CropJob(tuple(view.surroundings for _, view in chosen))
        return Request(job, accept) if chosen else None

    def language_request(self, world: World) -> LanguageRequest | None:
        """Choose the LVLM's next job, if one is due and anyone is in doubt."""
        stamp_s, settings = world.now.frame.stamp_s, world.settings.grounding
        is_due = self._throttle.is_due(stamp_s, settings.rate_hz)
        if not (world.visible and is_due) or self._awaits_text(world.settings):
            return None
        looks = self._ground if settings.mode == "ground" else self._verify
        kinds = [looks] * bool(self.query.looks) + [self._retrace] * bool(self.query.steps)
        for kind in reversed(kinds) if self._steps_next else kinds:
            if request := kind(world):
                self._throttle.spend(stamp_s, settings.rate_hz)
                self._steps_next = kind is looks
                return request
        return None

    def _awaits_text(self, settings: Settings) -> bool:
        return bool(self._phrases) and not self._vectors and settings.appearance.encoder == "clip"

    def _context(self, world: World) -> Context:
        settings = world.settings.grounding
        return Context(
            self._scorer, self._vectors, world.others, settings.trust_s, settings.threshold
        )

    def _heard(self, verdicts: Verdicts) -> Floats:
        """Take the scorer for whichever LVLM has answered."""
        self._scorer = self._scorers.of(
            self._vectors.encoder if self._vectors else "", verdicts.lvlm
        )
        return verdicts.log_odds

    def _verify(self, world: World) -> LanguageRequest | None:
        """Ask about the likeliest people, each in the best view that is still unjudged."""
        queue = sorted((each.evidence for each in self.candidates(world)), key=lambda e: -e.urgency)
        chosen = [(each, each.wanted) for each in queue if each.wanted]
        del chosen[world.settings.grounding.views :]

        def accept(verdicts: Verdicts) -> None:
            for (evidence, view), row in zip(chosen, self._heard(verdicts), strict=True):
                evidence.add(view.observation, row)

        job = VerifyJob(tuple(view.portrait for _, view in chosen), self.query.looks)
        return Request(job, accept) if chosen else None

    def _retrace(self, world: World) -> LanguageRequest | None:
        """Ask what people were doing in their remembered views."""
        context = self._context(world)
        chosen = self._first(world, ((t, t.wanted(context)) for *_, t in self.candidates(world)))

        def accept(verdicts: Verdicts) -> None:
            for (timeline, view), row in zip(chosen, self._heard(verdicts), strict=True):
                timeline.add_verdict(view, row, self._context(world))

        job = VerifyJob(tuple(view.surroundings for _, view in chosen), self.query.steps)
        return Request(job, accept) if chosen else None

    def _first(
        self, world: World, waiting: Iterable[tuple[Timeline, list[View]]]
    ) -> list[tuple[Timeline, View]]:
        """Give as many views as one call takes, those of the least examined people first."""
        ordered = sorted(waiting, key=lambda each: len(each[0].steps[self.query.steps[0]]))
        pairs = [(timeline, view) for timeline, views in ordered for view in views]
        return pairs[: world.settings.grounding.views]

    def _ground(self, world: World) -> LanguageRequest | None:
        """Ask for boxes on this frame. They will be matched to where everyone stands now."""
        now, candidates = world.now, self.candidates(world)
        tracks = [each.identity.track for each in candidates]
        seen = [Observation(now.frame.stamp_s, 1.0, track.colour) for track in tracks]
        boxes = as_boxes([track.box for track in tracks]) * now.scale

        def accept(verdicts: Verdicts) -> None:
            for each, observation, row in zip(candidates, seen, self._heard(verdicts), strict=True):
                each.evidence.add(observation, row)

        return Request(GroundJob(now.image, boxes, self.query.looks, world.ring.wraps), accept)
