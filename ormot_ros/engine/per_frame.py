"""The paper's loop, in which the sentence chooses the detections and only those are tracked."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ormot_ros.engine.core import Engine
from ormot_ros.engine.jobs import Request, Runner
from ormot_ros.engine.search import Search
from ormot_ros.engine.task import Task, Wanted
from ormot_ros.engine.world import World
from ormot_ros.frame import Frame
from ormot_ros.language.query import Assessment, Query, Subject
from ormot_ros.language.reader import read
from ormot_ros.result import Result
from ormot_ros.settings import Settings


class PerFrameEngine:
    """Works as `Engine` does, but gives each task tracks of its own."""

    def __init__(self, settings: Settings, perception: Runner, language: Runner) -> None:
        self._settings = settings
        self._runners = perception, language
        self._engines: dict[Hashable, _SentenceEngine] = {}
        self._turn = 0

    @property
    def tasks(self) -> dict[Hashable, Task]:
        """The tasks by their keys."""
        return {key: engine.tasks[key] for key, engine in self._engines.items()}

    def step(self, frame: Frame) -> Result:
        """Answer a frame. Its people are those of the first task."""
        results = [engine.step(frame) for engine in self._engines.values()]
        return replace(results[0], answers=tuple(result.answers[0] for result in results))

    def dispatch(self) -> None:
        """Give the model, if it has come free, to the task whose turn it is."""
        engines = list(self._engines.values())
        for _ in engines:
            if self._runners[0].is_free():
                self._turn = (self._turn + 1) % len(engines)
                engines[self._turn].dispatch()

    def ask(self, wanted: Mapping[Hashable, Wanted]) -> None:
        """Start tasks in place of those with the same keys."""
        for key, one in wanted.items():
            engine = self._engines.get(key) or _SentenceEngine(self._settings, *self._runners)
            engine.ask({key: one})
            self._engines[key] = engine

    def drop(self, key: Hashable) -> None:
        """End a task."""
        del self._engines[key]

    def knows(self, id: int) -> bool:
        """Tell whether the first task tracks someone with that id."""
        return next(iter(self._engines.values())).knows(id)

    def configure(self, settings: Settings) -> None:
        """Take new rates and thresholds."""
        self._settings = settings
        for engine in self._engines.values():
            engine.configure(settings)

    def interrupt(self) -> None:
        """Publish nobody until they have been detected again."""
        for engine in self._engines.values():
            engine.interrupt()


class _Detected(Search):
    """Whoever is detected is meant."""

    def assess(self, subjects: Sequence[Subject]) -> Assessment:
        return Assessment(np.ones(len(subjects)), [{} for _ in subjects])

    def is_judged(self, subject: Subject) -> bool:
        return True


class _SentenceEngine(Engine):
    """Has one task, and no language clock."""

    _search = _Detected
    _sentence = ""

    def ask(self, wanted: Mapping[Hashable, Wanted]) -> None:
        """Forget whom the last sentence had found, unless the request is about one of them."""
        super().ask(wanted)
        [task] = self.tasks.values()
        if not (task.held_ids and self.world) or task.search.query.empty:
            self.world, self._sentence = None, self._wording(task.search.query)

    def _detect(self, world: World) -> None:
        [task] = self.tasks.values()
        is_wanted = not task.search.query.empty and self._perception.is_free()
        if is_wanted and world.is_due():
            job = world.detection_job(self._demand(world)._replace(is_searching=True))
            job = replace(job, focus=None, sentence=self._sentence)
            self._perception.submit(Request(job, partial(self._update, world)))

    def _judge(self, world: World) -> None:
        pass

    def _wording(self, query: Query) -> str:
        """Give what to choose detections by. A person detector finds "all people" unaided."""
        is_everyone = query.reading == read("all people").reading
        return "" if is_everyone and self._settings.detector.model != "lvlm" else query.description
