"""The Python API. It imports what is heavy only when a tracker is made."""

import logging
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ormot_ros.errors import OrmotError
from ormot_ros.follow import Follow
from ormot_ros.result import Result
from ormot_ros.settings import Settings

if TYPE_CHECKING:
    from ormot_ros.frame import Frame, Image, Points

_log = logging.getLogger(__name__)


class Tracker:
    """Tracks the people whom one or more sentences mean, one `update` a frame.

    `profile` is a profile's name or a parameter file, and `settings` go over it by dotted name.
    The models load when they are first needed.
    """

    _index: int
    _stamp_s: float | None
    _warned: set[str]

    def __init__(
        self,
        description: str | Follow | Sequence[str | Follow] = "",
        *,
        profile: str = "auto",
        settings: Mapping[str, object] | Settings | None = None,
    ) -> None:
        from ormot_ros.engine.offline import OfflineEngine
        from ormot_ros.settings import profiles

        if not isinstance(settings, Settings | Mapping | None):
            raise OrmotError(f"settings must map dotted names to values, not {settings!r:.60}")
        if not isinstance(settings, Settings):
            settings = profiles.load(str(profile), changes=settings)
        self.settings = settings
        self._models = OfflineEngine(settings)
        self.reset(description)

    @property
    def readings(self) -> list[str]:
        """How each sentence was read."""
        return [task.reading for task in self._engine.tasks.values()]

    def describe(self, description: str | Follow | Sequence[str | Follow]) -> None:
        """Change the sentences. Ids stay, and so do the old sentences if a new one is refused."""
        from ormot_ros.engine.offline import numbered

        wanted = numbered(description)
        self._engine.ask(wanted)
        for key in self._engine.tasks.keys() - wanted.keys():
            self._engine.drop(key)

    def update(
        self,
        image: "Image",
        stamp_s: float,
        *,
        pose: Sequence[float] | None = None,
        points: "Points | None" = None,
        index: int | None = None,
    ) -> Result:
        """Answer one frame: a BGR array, its time, and the camera's x, y and yaw if they are known.

        `points` are a lidar's, one row each, in metres from the camera: x forward, y left, z up.
        Frames may be left out, since all motion goes by the stamps. `index` is the number that the
        result carries, by default the one after the last.
        """
        from ormot_ros.frame import Frame

        index = self._index if index is None else index
        return self.step(Frame.checked(index, stamp_s, image, pose, points))

    def step(self, frame: "Frame") -> Result:
        """Answer a frame of a recording, with all that its other sensors gave."""
        if frame.stamp_s == self._stamp_s:
            raise OrmotError(
                f"stamp_s is {frame.stamp_s:g} again; give each frame its time in seconds"
            )
        result = self._engine.step(frame)
        self._index, self._stamp_s = frame.index + 1, frame.stamp_s
        for warning in result.setup.warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                _log.warning("Frame %d: %s", frame.index, warning)
        return result

    def reset(self, description: str | Follow | Sequence[str | Follow]) -> None:
        """Forget everyone and start anew, for other footage. The models stay loaded."""
        from ormot_ros.engine.offline import numbered

        engine = self._models.start()
        engine.ask(numbered(description))
        self._engine, self._index = engine, 0
        self._stamp_s, self._warned = None, set()
