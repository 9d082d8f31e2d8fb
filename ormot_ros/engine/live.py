"""The engine on a running camera: frames never wait for a model."""

from dataclasses import dataclass, replace

from ormot_ros.engine.methods import method_of
from ormot_ros.engine.worker import ModelStatus, Worker
from ormot_ros.frame import Frame
from ormot_ros.language.reader import read
from ormot_ros.result import Result, State
from ormot_ros.settings import Settings

__all__ = ["ActiveQuery", "LiveEngine", "ModelStatus", "Status"]

_OWN = "description"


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
        method, nobody = method_of(settings), read("")
        self.sentence = ActiveQuery("", 0, nobody.reading)
        names = {method.language: "LVLM", method.perception: "detector"}
        workers = {model: Worker(name, model, settings) for model, name in names.items()}
        self._workers = list(workers.values())
        self._perception, self._language = workers[method.perception], workers[method.language]
        self._engine = method.engine(settings, self._perception, self._language)
        self._engine.ask(_OWN, nobody)

    def describe(self, text: str) -> ActiveQuery:
        """Change the sentence. If it is refused, the old one stays."""
        query = read(text)
        self._engine.ask(_OWN, query)
        self.sentence = ActiveQuery(query.description, self.sentence.revision + 1, query.reading)
        return self.sentence

    def step(self, frame: Frame) -> Result:
        """Answer a frame from what is known so far."""
        result = self._engine.step(frame)
        answer = replace(result.answers[0], revision=self.sentence.revision)
        if not (self._has_loaded() or answer.referred):
            answer = replace(answer, state=State.LOADING)
        return replace(result, answers=(answer,))

    def poll(self) -> None:
        """Take in what the models have finished, and send them more."""
        for worker in self._workers:
            worker.poll()
        self._engine.dispatch()
        for worker in self._workers:
            worker.send()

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
        return Status(
            self._has_loaded(), failure, self._perception.status(), self._language.status()
        )

    def close(self) -> None:
        """End the model processes."""
        for worker in self._workers:
            worker.close()

    def _has_loaded(self) -> bool:
        return all(worker.has_loaded for worker in self._workers)
