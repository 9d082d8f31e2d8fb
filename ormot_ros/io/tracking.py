"""A recording's way through the engine and into files."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ormot_ros.engine.offline import OfflineEngine
from ormot_ros.frame import Frame, Image
from ormot_ros.io.outputs import RunFolder


@dataclass
class Tally:
    """Whom one sentence has meant so far, and in how many frames."""

    ids: set[int] = field(default_factory=set)
    frames: int = 0


def track(
    engine: OfflineEngine, frames: Iterable[Frame], descriptions: Sequence[str], outputs: RunFolder
) -> list[Tally]:
    """Write every frame's result, and give a tally for each sentence."""
    images: deque[Image] = deque()

    def remembered() -> Iterator[Frame]:
        for frame in frames:
            images.append(frame.image)
            yield frame

    tallies = [Tally() for _ in descriptions]
    for result in engine.run(remembered(), descriptions):
        outputs.write(images.popleft(), result)
        for tally, answer in zip(tallies, result.answers, strict=True):
            tally.ids.update(person.id for person in answer.referred)
            tally.frames += bool(answer.referred)
    return tallies
