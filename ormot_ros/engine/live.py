"""The engine on a running camera: frames never wait for a model."""

from dataclasses import dataclass, replace

from ormot_ros.engine.core import Engine
from ormot_ros.engine.worker import ModelStatus, Worker
from ormot_ros.frame import Frame
from ormot_ros.language.reader import read
from ormot_ros.result import Result, State
from ormot_ros.settings import Settings

__all__ = ["LiveEngine", "ModelStatus", "ActiveQuery", "Status"]


@dataclass(frozen=True)
class ActiveQuery:
    """The description in force, how often it has been set, and how it was read."""

    description: str
    revision: int
    reading: str


@dataclass(frozen=True)
class Status:
    """Whether the models have loaded or, in `failure`, why they never will."""

    ready: bool
    failure: str | None
    perception: ModelStatus
    language: ModelStatus


class LiveEngine:
    """Call `step` for each frame, and `poll` after publishing it and now and then between frames.

    All calls must come from one thread.
    """

    def __init__(self, settings: Settings) -> None:
        nobody = read("")
        self.sentence = ActiveQuery("", 0, nobody.reading)
        self._engine = Engine(settings)
        self._engine.describe([nobody])
        self._workers = [Worker("detector", "ormot_ros.engine.perception:Perception", settings)]
        if settings.grounding.mode != "per_frame":
            self._workers.append(Worker("LVLM", "ormot_ros.engine.judge:Judge", settings))

    def describe(self, text: str) -> ActiveQuery:
        """Change the sentence. If it is refused, the old one stays."""
        query = read(text)
        self._engine.describe([query])
        self._engine.revision += 1
        self.sentence = ActiveQuery(query.description, self._engine.revision, query.reading)
        return self.sentence

    def step(self, frame: Frame) -> Result:
        """Answer a frame from what is known so far."""
        self._engine.advance(frame)
        result = self._engine.result(self._engine.survey())
        if self._has_loaded() or result.answers[0].referred:
            return result
        return replace(result, answers=(replace(result.answers[0], state=State.LOADING),))

    def poll(self) -> None:
        """Take in what the models have finished, and give them more."""
        for worker in self._workers:
            worker.poll()
        perception, language = self._workers[0], self._workers[-1]
        if perception.is_free() and (request := self._engine.detection()):
            perception.submit(request)
        if language.is_free():
            for inquiry in self._engine.inquiries():
                language.submit(inquiry)

    def reset(self) -> None:
        """Forget everyone."""
        self._engine.reset()

    def configure(self, settings: Settings) -> None:
        """Take new values for the settings that may change while running."""
        self._engine.configure(settings)
        for worker in self._workers:
            worker.settings = settings

    def status(self) -> Status:
        """Report on the models. Where the LVLM is the detector, both reports are of it."""
        failure = next((worker.failure for worker in self._workers if worker.failure), None)
        first, last = self._workers[0].status(), self._workers[-1].status()
        return Status(self._has_loaded(), failure, first, last)

    def close(self) -> None:
        """End the model processes."""
        for worker in self._workers:
            worker.close()

    def _has_loaded(self) -> bool:
        return all(worker.has_loaded for worker in self._workers)
