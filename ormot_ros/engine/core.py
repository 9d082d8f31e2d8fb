"""A frame's way through the engine. No model runs here: the engine only hands out jobs."""

from collections.abc import Hashable, Mapping
from functools import partial, reduce
from operator import or_

from ormot_ros.engine.attention import Demand, Interest
from ormot_ros.engine.jobs import Request, Runner, together
from ormot_ros.engine.optics import Optics
from ormot_ros.engine.search import Search
from ormot_ros.engine.task import Task, Wanted
from ormot_ros.engine.world import World
from ormot_ros.frame import Frame
from ormot_ros.geometry.ring import as_boxes
from ormot_ros.identity.registry import Registry
from ormot_ros.result import Result
from ormot_ros.scoring.scorers import Scorers
from ormot_ros.settings import Settings
from ormot_ros.tracking.light import LightMeter
from ormot_ros.tracking.track import Detections


class Engine:
    """Tracks everyone, and says whom each task means among them.

    A request is bound to the world and the search that made it. If either has been replaced when
    the reply comes, the reply changes nothing that is published.
    """

    _search = Search

    def __init__(self, settings: Settings, perception: Runner, language: Runner) -> None:
        self.world: World | None = None
        self.tasks: dict[Hashable, Task] = {}
        self._settings = settings
        self._perception, self._language = perception, language
        self._scorers = Scorers(settings.grounding.weights)
        self._registry = Registry(settings.identity, self._scorers)
        self._meter = LightMeter()
        self._optics = Optics(settings.camera)
        self._crops_next = False

    def step(self, frame: Frame) -> Result:
        """Answer a frame, with one answer for each task in the order of their keys."""
        frame = self._optics.upright(frame)
        world = self._world_of(frame)
        world.predict(frame)
        self._detect(world)
        people = world.locate()
        self._judge(world)
        answers = tuple(task.answer(world, people) for task in self.tasks.values())
        self._registry.held = {key for task in self.tasks.values() for key in task.held_ids}
        result = Result(frame.index, frame.stamp_s, people, answers, world.setup())
        return result.with_boxes(self._optics.convert) if self._optics.turns_boxes else result

    def dispatch(self) -> None:
        """Give work to models that have come free since the last frame."""
        if self.world:
            self._detect(self.world)
            self._judge(self.world)

    def ask(self, wanted: Mapping[Hashable, Wanted]) -> None:
        """Start tasks in place of those with the same keys, or none if one is refused."""
        search_for = partial(self._search, scorers=self._scorers)
        self.tasks |= {k: Task(one, self.tasks.get(k), search_for) for k, one in wanted.items()}

    def drop(self, key: Hashable) -> None:
        """End a task."""
        del self.tasks[key]

    def knows(self, id: int) -> bool:
        """Tell whether someone with that id is tracked or remembered."""
        return self._registry.knows(id)

    def configure(self, settings: Settings) -> None:
        """Take new rates and thresholds."""
        self._settings, self._registry.settings = settings, settings.identity
        if self.world:
            self.world.configure(settings)

    def interrupt(self) -> None:
        """Publish nobody until the detector has seen them again, as after the camera's silence."""
        if self.world:
            self.world.interrupt()

    def _world_of(self, frame: Frame) -> World:
        if not (self.world and self.world.continues_with(frame)):
            self.world = World(self._settings, frame, self._registry, self._meter, self._optics)
        return self.world

    def _searches(self) -> list[Search]:
        return [task.search for task in self.tasks.values() if task.is_searching]

    def _detect(self, world: World) -> None:
        """Run the detection clock. A new sentence goes first, and views for steps take turns."""
        runner, searches = self._perception, self._searches()
        for search in searches:
            if runner.is_free() and (request := search.text_request(self._settings)):
                runner.submit(request)
        if self._crops_next and runner.is_free():
            self._crops_next = False
            for search in searches:
                if runner.is_free() and (crops := search.crop_request(world)):
                    runner.submit(crops)
            self._catch_up(world, searches)
        is_pointing = any(task.pointed_box(world) for task in self.tasks.values())
        if runner.is_free() and world.is_due(at_once=is_pointing):
            self._crops_next = True
            job = world.detection_job(self._demand(world))
            runner.submit(Request(job, partial(self._update, world)))
        self._catch_up(world, searches)

    def _catch_up(self, world: World, searches: list[Search]) -> None:
        """Give the encoder a turn at its backlog: after each pass, and while no pass is due."""
        if searches and self._perception.is_free():
            hunches = [search.hunch for search in searches if search.hunch]
            if request := world.backlog.request(hunches, world.now.frame.stamp_s):
                self._perception.submit(request)

    def _demand(self, world: World) -> Demand:
        tasks, registry = self.tasks.values(), self._registry
        pointed = as_boxes([box for task in tasks if (box := task.pointed_box(world))])
        # Without sweeps, everyone is treated alike, so no task changes another's tracks.
        if not self._settings.detector.sweep_s:
            return Demand(dict.fromkeys(registry.identities, Interest.NONE), pointed)
        people = {
            person: reduce(or_, (task.interest(person, registry) for task in tasks), Interest.NONE)
            for person in registry.identities
        }
        return Demand(
            people,
            pointed,
            is_searching=any(task.is_searching for task in tasks),
            is_lost=any(task.is_lost for task in tasks),
            is_measuring=any(task.is_measuring for task in tasks),
        )

    def _update(self, world: World, found: Detections) -> None:
        if world is self.world:
            world.update(found)

    def _judge(self, world: World) -> None:
        """Run the language clock: ask about whoever is in doubt, for each sentence that is due."""
        if self._language.is_free():
            wanted = (search.language_request(world) for search in self._searches())
            if requests := [request for request in wanted if request]:
                self._language.submit(together(requests))
