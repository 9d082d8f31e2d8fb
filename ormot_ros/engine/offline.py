"""The engine on recorded footage: no frame is skipped, and every run gives the same tracks."""

import pkgutil
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from ormot_ros.engine.core import Engine
from ormot_ros.engine.jobs import Request
from ormot_ros.engine.methods import method_of
from ormot_ros.engine.per_frame import PerFrameEngine
from ormot_ros.errors import OrmotError
from ormot_ros.frame import Frame
from ormot_ros.language.query import Query
from ormot_ros.language.reader import read
from ormot_ros.result import Result
from ormot_ros.settings import Settings


class OfflineEngine:
    """Runs each job at once, when the stream's stamps say that it is due."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._method = settings, method_of(settings)
        self._perception = _Inline(self._method.perception, settings)
        self._language = _Inline(self._method.language, settings)

    def start(self) -> Engine | PerFrameEngine:
        """Give an engine that has seen nobody. It shares the models, which load on first use."""
        return self._method.engine(self._settings, self._perception, self._language)

    def run(self, frames: Iterable[Frame], descriptions: str | Sequence[str]) -> Iterator[Result]:
        """Give a result for each frame, with an answer for each description."""
        engine = self.start()
        for key, query in enumerate(read_all(descriptions)):
            engine.ask(key, query)
        return map(engine.step, frames)


def read_all(descriptions: str | Sequence[str]) -> list[Query]:
    """Read one sentence or several."""
    texts = [descriptions] if isinstance(descriptions, str) else descriptions
    if not (isinstance(texts, Sequence) and texts and all(isinstance(t, str) for t in texts)):
        raise OrmotError(f"give a sentence or a list of sentences, not {descriptions!r:.60}")
    return [read(text) for text in texts]


class _Inline:
    def __init__(self, model: str, settings: Settings) -> None:
        self._name, self._settings = model, settings

    @cached_property
    def _model(self) -> Any:
        return pkgutil.resolve_name(self._name)(self._settings)

    def is_free(self) -> bool:
        return True

    def submit(self, request: Request[Any, Any]) -> None:
        request.accept(self._model(request.job))
