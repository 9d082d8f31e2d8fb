"""A frame's way through the engine. No model runs here: the engine only hands out jobs."""

import itertools
from collections.abc import Hashable, Iterator

from ormot_ros.engine.choice import choose
from ormot_ros.engine.jobs import Request, Runner, together
from ormot_ros.engine.search import Search
from ormot_ros.engine.world import World
from ormot_ros.frame import Frame
from ormot_ros.io.limits import check_size
from ormot_ros.language.query import Assessment, Query
from ormot_ros.result import Answer, Person, Result, State
from ormot_ros.scoring.scorers import Scorers
from ormot_ros.settings import Settings


class Engine:
    """Tracks everyone, and says whom each sentence means among them.

    A request is bound to the world and the search that made it. If either has been replaced when
    the reply comes, the reply changes nothing that is published.
    """

    def __init__(self, settings: Settings, perception: Runner, language: Runner) -> None:
        self._settings = settings
        self._perception, self._language = perception, language
        self._ids: Iterator[int] = itertools.count(1)
        self._scorers = Scorers(settings.grounding.weights)
        self.world: World | None = None
        self._crops_next = False
        self.searches: dict[Hashable, Search] = {}

    def step(self, frame: Frame) -> Result:
        """Answer a frame, with one answer for each sentence in the order of their keys."""
        world = self._world_of(frame)
        world.predict(frame)
        self._detect(world)
        people = world.locate()
        self._judge(world)
        answers = tuple(self._answer(world, each, people) for each in self.searches.values())
        return Result(frame.index, frame.stamp_s, people, answers)

    def dispatch(self) -> None:
        """Give work to models that have come free since the last frame."""
        if self.world:
            self._detect(self.world)
            self._judge(self.world)

    def ask(self, key: Hashable, query: Query) -> None:
        """Search for a sentence, in place of any that has the same key. Ids and views stay."""
        self.searches[key] = Search(query, self._scorers)

    def drop(self, key: Hashable) -> None:
        """Stop searching for a sentence."""
        del self.searches[key]

    def configure(self, settings: Settings) -> None:
        """Take new rates and thresholds."""
        self._settings = settings
        if self.world:
            self.world.configure(settings)

    def reset(self) -> None:
        """Forget everyone. Their ids are never used again."""
        self.world = None
        self.searches = {
            key: Search(search.query, self._scorers) for key, search in self.searches.items()
        }

    def _world_of(self, frame: Frame) -> World:
        check_size(frame.image.shape[1], frame.image.shape[0])
        if self.world and not self.world.continues_with(frame):
            self.reset()
        self.world = self.world or World(self._settings, frame, self._ids)
        return self.world

    def _detect(self, world: World) -> None:
        """Run the detection clock. A new sentence goes first, and views for steps take turns."""
        runner, searches = self._perception, self.searches.values()
        for search in searches:
            if runner.is_free() and (request := search.text_request(self._settings)):
                runner.submit(request)
        if self._crops_next and runner.is_free():
            self._crops_next = False
            for search in searches:
                if runner.is_free() and (crops := search.crop_request(world)):
                    runner.submit(crops)
        if runner.is_free() and (job := world.detection_job()):
            self._crops_next = True
            runner.submit(Request(job, world.update))

    def _judge(self, world: World) -> None:
        """Run the language clock: ask about whoever is in doubt, for each sentence that is due."""
        if self._language.is_free():
            wanted = (search.language_request(world) for search in self.searches.values())
            if requests := [request for request in wanted if request]:
                self._language.submit(together(requests))

    def _assess(self, world: World, search: Search) -> tuple[Assessment, bool]:
        subjects = search.subjects(world)
        return search.query.assess(subjects), not all(map(search.is_judged, subjects))

    def _answer(self, world: World, search: Search, people: tuple[Person, ...]) -> Answer:
        settings, by_id = self._settings, {person.id: person for person in people}
        (scores, explanations), is_waiting = self._assess(world, search)
        beliefs = dict(zip(by_id, scores.tolist(), strict=True))
        search.chosen = choose(
            beliefs,
            set(search.chosen),
            threshold=settings.grounding.threshold,
            most=settings.max_referred,
        )
        if search.query.empty:
            state = State.IDLE
        elif search.chosen:
            state = State.TRACKING
        elif world.is_stale():
            state = State.STALE
        else:
            state = State.SEARCHING if is_waiting or not world.has_begun() else State.NO_MATCH
        referred = tuple(by_id[key] for key in search.chosen)
        conditions = dict(zip(by_id, explanations, strict=True))
        return Answer(search.query.description, 0, state, referred, beliefs, conditions)
