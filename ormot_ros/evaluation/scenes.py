"""The footage that annotations name."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from ormot_ros.errors import OrmotError
from ormot_ros.evaluation.annotations import Annotation, Tracks
from ormot_ros.evaluation.metrics import Score, score_annotation
from ormot_ros.frame import Frame
from ormot_ros.geometry.projection import projection_of
from ormot_ros.geometry.ring import Ring
from ormot_ros.io.ahead import read_ahead
from ormot_ros.io.sources import Source, open_source
from ormot_ros.settings.camera import CameraSettings

_JRDB_FOLDERS = ("images/image_stitched", "image_stitched")
_NOT_FOOTAGE = (".json", ".jsonl", ".txt", ".csv", ".yaml", ".md", ".zip")


@dataclass(frozen=True)
class Scene:
    """A recording, its picture's width and height, and its frames' numbers."""

    name: str
    source: Source
    topic: str | None
    size: tuple[int, int]
    indices: tuple[int, ...]

    def ring(self, wraps: bool) -> Ring:
        """Give the picture's geometry."""
        return Ring(*self.size, wraps)

    def wraps(self, camera: CameraSettings) -> bool:
        """Tell whether the picture's sides join."""
        if camera.projection == "auto":
            camera = replace(camera, projection=projection_of(next(self.source.frames()).image))
        return camera.wraps

    def score(self, annotation: Annotation, found: Tracks, *, wraps: bool = True) -> Score:
        """Score the tracks that were found here for a sentence."""
        return score_annotation(annotation, found, self.ring(wraps), self.indices)

    def frames(
        self, task: str, camera: CameraSettings | None = None, *, period_s: float = 0.0
    ) -> Iterator[Frame]:
        """Stream the frames, with a progress bar."""
        yield from tqdm(
            read_ahead(self.source.frames(camera, period_s=period_s)),
            desc=f"{self.name}: {task}",
            total=None if period_s else len(self.indices),
            unit="frame",
            mininterval=1,
            delay=1,
        )


def open_scenes(
    folder: Path,
    annotations: Iterable[Annotation],
    topic: str | None = None,
    rate_hz: float | None = None,
) -> dict[str, Scene]:
    """Open each annotation's scene, and refuse labels on frames that it does not have."""
    scenes: dict[str, Scene] = {}
    for annotation in annotations:
        name = annotation.scene
        if name not in scenes:
            source = open_source(_find(folder, annotation), topic, rate_hz)
            height, width = next(source.frames()).image.shape[:2]
            scenes[name] = Scene(name, source, topic, (width, height), tuple(source.indices()))
        _check_frames(annotation, scenes[name])
    return scenes


def _find(folder: Path, annotation: Annotation) -> Path:
    if not folder.is_dir():
        raise OrmotError(f"{folder} is not a folder; --scenes takes the one that holds the scenes")
    name = annotation.scene
    for parent in (folder, *(folder / inner for inner in _JRDB_FOLDERS)):
        if (parent / name).exists():
            return parent / name
    files = sorted(
        file for file in folder.iterdir() if file.stem == name and file.suffix not in _NOT_FOOTAGE
    )
    if not files:
        raise OrmotError(f"{annotation.path}: {folder} has no folder, video or bag named {name}")
    if len(files) > 1:
        raise OrmotError(f"{files[0]} and {files[1].name} are both the scene {name}; remove one")
    return files[0]


def _check_frames(annotation: Annotation, scene: Scene) -> None:
    labelled = annotation.scored_frames or frozenset(annotation.tracks)
    if missing := labelled.difference(scene.indices):
        raise OrmotError(
            f"{annotation.path}: it labels frame {min(missing)}, which is not among the"
            f" {len(scene.indices)} frames of {scene.source.path}"
            f" ({scene.indices[0]} to {scene.indices[-1]})"
        )
