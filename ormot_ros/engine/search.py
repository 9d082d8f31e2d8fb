"""One sentence's search: how well each person fits, and whom to show the LVLM next."""

from ormot_ros.engine.jobs import GroundJob, LanguageRequest, Request, TextJob, Verdicts, VerifyJob
from ormot_ros.engine.throttle import Throttle
from ormot_ros.engine.world import Identity, World
from ormot_ros.frame import Floats
from ormot_ros.geometry.ring import as_boxes
from ormot_ros.language.query import Query, Subject
from ormot_ros.scoring.evidence import Context, Evidence
from ormot_ros.scoring.memory import View
from ormot_ros.scoring.observation import Observation
from ormot_ros.settings import Settings
from ormot_ros.settings.engine import GroundingSettings

_LEAST_URGENCY = 0.1


class Search:
    """Holds all that depends on the sentence, so a new sentence starts from a clean slate."""

    def __init__(self, query: Query) -> None:
        self.query = query
        self.chosen: list[int] = []
        self._vectors: dict[str, Floats] = {}
        self._evidence: dict[Identity, Evidence] = {}
        self._throttle = Throttle()
        self._steps_next = False
        self._is_lvlm_small = False

    def encoding(self, settings: Settings) -> Request[TextJob, dict[str, Floats]] | None:
        """Ask for the looks' vectors, if they are still wanting."""

        def accept(vectors: dict[str, Floats]) -> None:
            self._vectors, self._evidence = vectors, {}

        return None if self._is_encoded(settings) else Request(TextJob(self.query.looks), accept)

    def beliefs(self, world: World, settings: GroundingSettings) -> tuple[list[float], bool]:
        """Give each visible person's probability, and whether any is still to be judged."""
        files = self._review(world, settings)
        subjects = [
            Subject(identity.trajectory, file.looks, file.steps) for identity, file in files
        ]
        is_waiting = any(
            len(subject.looks) < len(self.query.looks) or not all(subject.steps.values())
            for subject in subjects
        )
        return self.query.score(subjects).tolist(), is_waiting

    def judging(self, world: World, all_settings: Settings) -> LanguageRequest | None:
        """Choose the LVLM's next job, if one is due and anyone is in doubt."""
        stamp_s, settings = world.now.frame.stamp_s, all_settings.grounding
        if not self._is_encoded(all_settings):
            return None
        if not world.visible or not self._throttle.is_due(stamp_s, settings.rate_hz):
            return None
        looks = self._ground if settings.mode == "ground" else self._verify
        kinds = [looks] * bool(self.query.looks) + [self._retrace] * bool(self.query.steps)
        for kind in reversed(kinds) if self._steps_next else kinds:
            if request := kind(world, settings):
                self._throttle.spend(stamp_s, settings.rate_hz)
                self._steps_next = kind is looks
                return request
        return None

    def _is_encoded(self, settings: Settings) -> bool:
        return bool(self._vectors) or not (
            settings.appearance.encoder == "clip" and self.query.looks
        )

    def _review(self, world: World, settings: GroundingSettings) -> list[tuple[Identity, Evidence]]:
        kept = self._evidence
        self._evidence = {
            identity: kept.get(identity) or Evidence(self.query, identity.memory)
            for identity in world.identities.values()
        }
        files = [(each, self._evidence[each]) for each in world.visible if each in self._evidence]
        context = Context(self._vectors, world.crowd, settings.trust_s, self._is_lvlm_small)
        for identity, file in files:
            file.review(world.now.frame.stamp_s, identity.track.colour, context)
        return files

    def _verify(self, world: World, settings: GroundingSettings) -> LanguageRequest | None:
        """Ask about the most pressing people, each in the best view that is still unjudged."""
        stamp_s = world.now.frame.stamp_s
        chosen: list[tuple[Evidence, View]] = []
        for identity, file in sorted(self._review(world, settings), key=lambda f: -f[1].urgency):
            if file.urgency < _LEAST_URGENCY or len(chosen) == settings.views:
                break
            worth = {
                v: v.observation.worth(identity.track.colour, stamp_s)
                for v in file.unjudged_looks()
            }
            if worth and max(worth.values()) > 0:
                chosen.append((file, max(worth, key=worth.__getitem__)))

        def accept(verdicts: Verdicts) -> None:
            self._is_lvlm_small = verdicts.is_itemised
            for (file, view), row in zip(chosen, verdicts.log_odds, strict=True):
                file.add_look(view.observation, row)

        job = VerifyJob(tuple(view.portrait for _, view in chosen), self.query.looks)
        return Request(job, accept) if chosen else None

    def _retrace(self, world: World, settings: GroundingSettings) -> LanguageRequest | None:
        """Ask what people were doing in their remembered views, the least examined first."""
        files = [file for _, file in self._review(world, settings)]
        files.sort(key=lambda file: len(file.steps[self.query.steps[0]]))
        chosen = [(file, view) for file in files for view in file.unjudged_steps()][
            : settings.views
        ]

        def accept(verdicts: Verdicts) -> None:
            for (file, view), row in zip(chosen, verdicts.log_odds, strict=True):
                file.add_step(view.observation, row)

        job = VerifyJob(tuple(view.surroundings for _, view in chosen), self.query.steps)
        return Request(job, accept) if chosen else None

    def _ground(self, world: World, settings: GroundingSettings) -> LanguageRequest | None:
        """Ask for boxes on this frame. They will be matched to where everyone stands now."""
        now, files = world.now, self._review(world, settings)
        seen = [
            (file, Observation(now.frame.stamp_s, 1.0, each.track.colour)) for each, file in files
        ]
        boxes = as_boxes([identity.track.box for identity, _ in files]) * now.scale

        def accept(verdicts: Verdicts) -> None:
            for (file, observation), row in zip(seen, verdicts.log_odds, strict=True):
                file.add_look(observation, row)

        return Request(GroundJob(now.image, boxes, self.query.looks), accept)
