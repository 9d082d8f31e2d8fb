"""The two ways to track: everyone at once, or the paper's loop."""

from dataclasses import dataclass

from ormot_ros.engine.core import Engine
from ormot_ros.engine.per_frame import PerFrameEngine
from ormot_ros.settings import Settings


@dataclass(frozen=True)
class Method:
    """An engine, and the classes that do its two clocks' jobs.

    Those are named as `module:Class`, so that only the process that runs one imports torch.
    """

    engine: type[Engine] | type[PerFrameEngine]
    perception: str
    language: str


_SELECTION = "ormot_ros.engine.perception:Selection"
_PER_FRAME = Method(PerFrameEngine, _SELECTION, _SELECTION)
_EVERYONE = Method(Engine, "ormot_ros.engine.perception:Perception", "ormot_ros.engine.judge:Judge")


def method_of(settings: Settings) -> Method:
    """Give the method that the settings ask for."""
    return _PER_FRAME if settings.grounding.mode == "per_frame" else _EVERYONE
