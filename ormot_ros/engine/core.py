"""A frame's way through the engine. No model runs here: the engine only hands out jobs."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from ormot_ros.engine.choice import choose
from ormot_ros.engine.jobs import DetectionJob, Inquiry, Perceived, Request
from ormot_ros.engine.scene import Scene
from ormot_ros.engine.search import Search
from ormot_ros.frame import Frame
from ormot_ros.io.limits import check_size
from ormot_ros.language.query import Query
from ormot_ros.language.reader import read
from ormot_ros.result import Answer, Person, Result, State
from ormot_ros.settings import Settings

_EVERYONE = read("all people").reading


class Engine:
    """For each frame, call `advance`, `survey` and `result`. Answer requests at any time.

    A request is bound to the scene and the sentence that made it. If either has been replaced when
    the reply comes, the reply changes nothing that is published.
    """

    def __init__(self, settings: Settings) -> None:
        self.revision = 0
        self._settings = settings
        self._per_frame = settings.grounding.mode == "per_frame"
        self._ids = itertools.count(1)
        self._scene: Scene | None = None
        self._searches: list[Search] = []
        self._published: dict[Search, list[int]] = {}

    def configure(self, settings: Settings) -> None:
        """Take new rates and thresholds."""
        self._settings = settings
        if self._scene:
            self._scene.configure(settings)

    def describe(self, queries: Sequence[Query]) -> None:
        """Change the sentences. Ids and memories stay, unless only the chosen were tracked."""
        self._searches, self._published = [Search(query) for query in queries], {}
        if self._per_frame:
            self._scene = None

    def reset(self) -> None:
        """Forget everyone. Their ids are never used again."""
        self._scene = None
        self.describe([search.query for search in self._searches])

    def advance(self, frame: Frame) -> None:
        """Run the frame clock: carry everyone to this frame."""
        check_size(frame.image.shape[1], frame.image.shape[0])
        if self._scene and not self._scene.continues_with(frame):
            self.reset()
        self._scene = self._scene or Scene(self._settings, frame, self._ids)
        self._scene.advance(frame)

    def detection(self) -> Request[DetectionJob, Perceived] | None:
        """Run the detection clock: ask for the people in the newest frame, if that is due."""
        scene = self._scene
        if not scene or (self._per_frame and self._searches[0].query.empty):
            return None
        if not (job := scene.detection_job()):
            return None
        unprimed = [search for search in self._searches if not self._is_primed(search)]
        if self._per_frame:
            job = replace(job, only=self._sentence(self._searches[0].query))
        job = replace(job, phrases=tuple(look for each in unprimed for look in each.query.looks))

        def accept(reply: Perceived) -> None:
            scene.correct(reply.detections)
            for search in unprimed:
                search.prime(reply.vectors)

        return Request(job, accept)

    def inquiries(self) -> list[Inquiry]:
        """Run the language clock: ask about whoever is in doubt, for each sentence that is due."""
        if not self._scene or self._per_frame:
            return []
        searches = filter(self._is_primed, self._searches)
        wanted = (search.inquiry(self._scene, self._settings.grounding) for search in searches)
        return [inquiry for inquiry in wanted if inquiry]

    def survey(self) -> tuple[Person, ...]:
        """Settle who is in view in this frame."""
        assert self._scene
        return self._scene.survey()

    def result(self, people: tuple[Person, ...]) -> Result:
        """Say whom each sentence means among the people surveyed."""
        assert self._scene
        frame = self._scene.now.frame
        answers = tuple(self._answer(self._scene, search, people) for search in self._searches)
        return Result(frame.index, frame.stamp_s, people, answers)

    def _answer(self, scene: Scene, search: Search, people: tuple[Person, ...]) -> Answer:
        settings, by_id = self._settings, {person.id: person for person in people}
        if self._per_frame:
            beliefs, waiting = dict.fromkeys(by_id, 1.0), False
        else:
            values, waiting = search.beliefs(scene, settings.grounding)
            beliefs = dict(zip(by_id, values.tolist(), strict=True))
        chosen = self._published[search] = choose(
            beliefs,
            set(self._published.get(search, ())),
            threshold=settings.grounding.threshold,
            most=settings.max_referred,
        )
        if search.query.empty:
            state = State.IDLE
        elif chosen:
            state = State.TRACKING
        elif scene.is_stale():
            state = State.STALE
        else:
            state = State.SEARCHING if waiting or not scene.has_begun() else State.NO_MATCH
        referred = tuple(by_id[key] for key in chosen)
        return Answer(search.query.description, self.revision, state, referred, beliefs)

    def _is_primed(self, search: Search) -> bool:
        """Tell whether CLIP has read the sentence, or has no need to."""
        uses_clip = self._settings.appearance.encoder == "clip" and not self._per_frame
        return bool(search.vectors) or not (uses_clip and search.query.looks)

    def _sentence(self, query: Query) -> str:
        """Give what to choose detections by. A person detector finds "all people" unaided."""
        has_detector = self._settings.detector.model != "lvlm"
        return "" if has_detector and query.reading == _EVERYONE else query.description
