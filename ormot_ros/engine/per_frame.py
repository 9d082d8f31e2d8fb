"""The paper's loop, in which the sentence chooses the detections and only those are tracked."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from ormot_ros.engine.core import Engine
from ormot_ros.engine.jobs import Request, Runner
from ormot_ros.engine.search import Search
from ormot_ros.engine.world import World
from ormot_ros.frame import Frame
from ormot_ros.language.query import Assessment, Query
from ormot_ros.language.reader import read
from ormot_ros.result import Result
from ormot_ros.settings import Settings


class PerFrameEngine:
    """Works as `Engine` does, but gives each sentence tracks of its own."""

    def __init__(self, settings: Settings, perception: Runner, language: Runner) -> None:
        self._settings = settings
        self._runners = perception, language
        self._engines: dict[Hashable, Engine] = {}

    def step(self, frame: Frame) -> Result:
        """Answer a frame. Its people are those of the first sentence."""
        results = [engine.step(frame) for engine in self._engines.values()]
        return replace(results[0], answers=tuple(result.answers[0] for result in results))

    def dispatch(self) -> None:
        """Give work to the model if it has come free."""
        for engine in self._engines.values():
            engine.dispatch()

    def ask(self, key: Hashable, query: Query) -> None:
        """Search for a sentence, and forget whom the last one with that key had found."""
        if key not in self._engines:
            self._engines[key] = _SentenceEngine(self._settings, *self._runners)
        self._engines[key].reset()
        self._engines[key].ask(key, query)

    def drop(self, key: Hashable) -> None:
        """Stop searching for a sentence."""
        del self._engines[key]

    def configure(self, settings: Settings) -> None:
        """Take new rates and thresholds."""
        self._settings = settings
        for engine in self._engines.values():
            engine.configure(settings)

    def reset(self) -> None:
        """Forget everyone."""
        for engine in self._engines.values():
            engine.reset()


class _SentenceEngine(Engine):
    """Has one sentence, and no language clock: whoever is detected is meant."""

    def _detect(self, world: World) -> None:
        [query] = (search.query for search in self.searches.values())
        if not query.empty and self._perception.is_free() and (job := world.detection_job()):
            job = replace(job, sentence=self._sentence(query))
            self._perception.submit(Request(job, world.update))

    def _judge(self, world: World) -> None:
        pass

    def _assess(self, world: World, search: Search) -> tuple[Assessment, bool]:
        return Assessment(np.ones(len(world.visible)), [{} for _ in world.visible]), False

    def _sentence(self, query: Query) -> str:
        """Give what to choose detections by. A person detector finds "all people" unaided."""
        is_everyone = query.reading == read("all people").reading
        return "" if is_everyone and self._settings.detector.model != "lvlm" else query.description
