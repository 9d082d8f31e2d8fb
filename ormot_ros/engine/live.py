"""The engine on a running camera: frames never wait for a model."""

import itertools
import logging
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from ormot_ros.engine.methods import method_of
from ormot_ros.engine.task import Task, Wanted
from ormot_ros.engine.worker import ModelStatus, Worker
from ormot_ros.errors import OrmotError
from ormot_ros.frame import Frame
from ormot_ros.language.reader import read
from ormot_ros.result import Answer, Result, State
from ormot_ros.settings import Settings

__all__ = ["ActiveQuery", "LiveEngine", "ModelStatus", "Status"]

_log = logging.getLogger(__name__)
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

    All calls must come from one thread. Another calls `on_reply` when a `poll` is worth making.
    """

    def __init__(self, settings: Settings, on_reply: Callable[[], None] = lambda: None) -> None:
        method = method_of(settings)
        self.found: dict[int, Answer] = {}
        """The last frame's answer to each `find`."""
        self._fault: type[Exception] | None = None
        self._keys = itertools.count()
        names = {method.language: "LVLM", method.perception: "detector"}
        workers = {model: Worker(name, model, settings, on_reply) for model, name in names.items()}
        self._workers = list(workers.values())
        self._perception, self._language = workers[method.perception], workers[method.language]
        self._engine = method.engine(settings, self._perception, self._language)
        self._engine.ask({_OWN: ""})
        self.sentence = ActiveQuery("", 0, self._engine.tasks[_OWN].reading)

    def describe(self, wanted: Wanted) -> ActiveQuery:
        """Change the sentence. If it is refused, the old one stays."""
        task = self._ask(_OWN, wanted)
        self.sentence = ActiveQuery(task.description, self.sentence.revision + 1, task.reading)
        return self.sentence

    def find(self, text: str) -> int:
        """Search for another sentence beside the own one, and give its key in `found`."""
        key = next(self._keys)
        if self._ask(key, text).search.query.empty:
            self._engine.drop(key)
            raise OrmotError("the sentence describes nobody")
        return key

    def drop(self, key: int) -> None:
        """End a `find`."""
        self._engine.drop(key)
        self.found.pop(key, None)

    def step(self, frame: Frame) -> Result:
        """Answer a frame for the own sentence, from what is known so far."""
        result = self._engine.step(frame)
        answers = dict(zip(self._engine.tasks, map(self._marked, result.answers), strict=True))
        self.found = {key: answer for key, answer in answers.items() if isinstance(key, int)}
        return replace(result, answers=(answers[_OWN],))

    def poll(self) -> None:
        """Take in what the models have finished, and send them more."""
        try:
            for worker in self._workers:
                worker.poll()
            self._engine.dispatch()
        except Exception as error:  # Whatever one reply holds, the robot needs the next.
            if type(error) is not self._fault:
                _log.exception("A model's reply could not be used")
            self._fault = type(error)
            self._engine.interrupt()
        for worker in self._workers:
            worker.send()

    def interrupt(self) -> None:
        """Publish nobody until the detector has seen them again."""
        self._engine.interrupt()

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

    def _ask(self, key: Hashable, wanted: Wanted) -> Task:
        text = (
            wanted if isinstance(wanted, str) else "" if wanted.is_pointed else wanted.description
        )
        # An id that nobody has yet would go to whichever stranger comes next.
        if (person := read(text).person_id) is not None and not self._engine.knows(person):
            raise OrmotError(f"nobody has the id {person}; take one from ~/people")
        self._engine.ask({key: wanted})
        return self._engine.tasks[key]

    def _marked(self, answer: Answer) -> Answer:
        state = answer.state if self._has_loaded() or answer.referred else State.LOADING
        return replace(answer, revision=self.sentence.revision, state=state)

    def _has_loaded(self) -> bool:
        return all(worker.has_loaded for worker in self._workers)
