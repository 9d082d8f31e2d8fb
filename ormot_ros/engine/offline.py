"""The engine on recorded footage: no frame is skipped, and every run gives the same tracks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ormot_ros.engine.core import Engine
from ormot_ros.engine.judge import Judge
from ormot_ros.frame import Frame
from ormot_ros.language.query import Query
from ormot_ros.language.reader import read
from ormot_ros.result import Result
from ormot_ros.settings import Settings

if TYPE_CHECKING:
    from ormot_ros.engine.perception import Perception


class OfflineEngine:
    """Runs each job at once, when the stream's stamps say that it is due."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def perception(self) -> "Perception":
        """The detector and CLIP, loaded on first use."""
        from ormot_ros.engine.perception import Perception

        return Perception(self._settings)

    @cached_property
    def judge(self) -> Judge:
        """The LVLM, loaded on first use."""
        return Judge(self._settings)

    def run(self, frames: Iterable[Frame], descriptions: Sequence[str]) -> Iterator[Result]:
        """Give a result for each frame, with an answer for each description."""
        return self._results(frames, [read(description) for description in descriptions])

    def _results(self, frames: Iterable[Frame], queries: Sequence[Query]) -> Iterator[Result]:
        # Where a sentence decides who is tracked at all, each needs tracks of its own.
        per_frame = self._settings.grounding.mode == "per_frame"
        engines = []
        for group in [[query] for query in queries] if per_frame else [queries]:
            engines.append(Engine(self._settings))
            engines[-1].describe(group)
        for frame in frames:
            results = [self._step(engine, frame) for engine in engines]
            answers = tuple(answer for result in results for answer in result.answers)
            yield replace(results[0], answers=answers)

    def _step(self, engine: Engine, frame: Frame) -> Result:
        engine.advance(frame)
        if request := engine.detection():
            request.accept(self.perception(request.job))
        people = engine.survey()
        for inquiry in engine.inquiries():
            inquiry.accept(self.judge(inquiry.job))
        return engine.result(people)
