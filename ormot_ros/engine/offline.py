"""The engine on recorded footage: no frame is skipped, and every run gives the same tracks."""

import pkgutil
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from ormot_ros.engine.core import Engine
from ormot_ros.engine.jobs import Request
from ormot_ros.engine.methods import method_of
from ormot_ros.engine.per_frame import PerFrameEngine
from ormot_ros.engine.task import Wanted
from ormot_ros.errors import OrmotError
from ormot_ros.frame import Frame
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

    def run(
        self, frames: Iterable[Frame], descriptions: Wanted | Sequence[Wanted]
    ) -> Iterator[Result]:
        """Give a result for each frame, with an answer for each description."""
        engine = self.start()
        engine.ask(numbered(descriptions))
        return map(engine.step, frames)


def numbered(descriptions: Wanted | Sequence[Wanted]) -> dict[Hashable, Wanted]:
    """Give one request, or each of several, a key."""
    each = [descriptions] if isinstance(descriptions, Wanted) else descriptions
    if not (isinstance(each, Sequence) and each and all(isinstance(one, Wanted) for one in each)):
        raise OrmotError(f"give a sentence or a list of sentences, not {descriptions!r:.60}")
    return dict(enumerate(each))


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
