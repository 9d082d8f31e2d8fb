"""What the scorers are given on labelled footage, taken from the real engine as it runs."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from fitting.labels import are_labelled, are_meant
from ormot_ros.engine.core import Engine
from ormot_ros.engine.jobs import Request
from ormot_ros.engine.world import World
from ormot_ros.evaluation.annotations import Annotation
from ormot_ros.evaluation.scenes import Scene
from ormot_ros.scoring.cues import Cues
from ormot_ros.settings import Settings

_PERIOD_S = 0.3


class Example(NamedTuple):
    """Some cues and the truth. Those of one `group` tell much the same, and share their weight."""

    scene: str
    group: tuple[object, ...]
    cues: Cues
    is_true: bool


class Recorder:
    """Runs a model and keeps its replies, so that a second pass over a scene costs nothing."""

    def __init__(self, model: Callable[[Any], Any] | None) -> None:
        self.replies: list[Any] = []
        self._model, self._next = model, 0

    def rewind(self) -> None:
        """Start the next pass."""
        self._next = 0

    def is_free(self) -> bool:
        """Without a model, never."""
        return self._model is not None

    def submit(self, request: Request[Any, Any]) -> None:
        """Answer at once."""
        assert self._model
        if self._next == len(self.replies):
            self.replies.append(self._model(request.job))
        self._next += 1
        request.accept(self.replies[self._next - 1])


class Footage:
    """One scene with its sentences. `everyone` has all of its labelled people, if it has any."""

    def __init__(
        self,
        scene: Scene,
        sentences: Sequence[Annotation],
        everyone: Annotation | None,
        perception: Callable[[Any], Any],
    ) -> None:
        self.perception = Recorder(perception)
        self.everyone = everyone
        self._scene, self._sentences = scene, sentences

    def run(self, settings: Settings, judge: Callable[[Any], Any] | None) -> Iterator[Engine]:
        """Track the sentences, and give the engine after each frame."""
        self.perception.rewind()
        engine = Engine(settings, self.perception, Recorder(judge))
        engine.ask({key: one.description for key, one in enumerate(self._sentences)})
        for frame in self._scene.frames("LVLM" if judge else "tracking"):
            engine.step(frame)
            yield engine

    def examples(self, engines: Iterator[Engine]) -> Iterator[Example]:
        """Give everyone in view a few times a second, once for each sentence."""
        last_s = -_PERIOD_S
        for engine in engines:
            if engine.world and engine.world.now.frame.stamp_s - last_s >= _PERIOD_S:
                last_s = engine.world.now.frame.stamp_s
                yield from self._in_view(engine, engine.world)

    def _in_view(self, engine: Engine, world: World) -> Iterator[Example]:
        seen = world.now.frame.index, world.boxes(), world.ring
        known = are_labelled(self.everyone, *seen) if self.everyone else [True] * len(world.visible)
        for sentence, task in zip(self._sentences, engine.tasks.values(), strict=True):
            people = task.search.candidates(world), are_meant(sentence, *seen), known
            for candidate, truth, is_known in zip(*people, strict=True):
                for cues in candidate.evidence.cues.values() if is_known else ():
                    if truth is not None:
                        group = sentence.description, candidate.identity.id
                        yield Example(sentence.scene, group, cues, truth)
