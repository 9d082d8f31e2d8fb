"""Other trackers' MOTChallenge text, matched to annotations."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ormot_ros.errors import OrmotError
from ormot_ros.evaluation.annotations import Annotation, Tracks, collect
from ormot_ros.evaluation.scenes import Scene
from ormot_ros.io.tracks import mot_name, read_mot

_TRANSRMOT_NAME = "predict.txt"


def read_tracks(
    annotations: Sequence[Annotation], scenes: Mapping[str, Scene], place: Path, first_frame: int
) -> Iterator[tuple[Annotation, Tracks]]:
    """Give each annotation's tracks, from one file or from a folder of them."""
    if not place.exists():
        raise OrmotError(f"{place} does not exist")
    if not place.is_dir() and len(annotations) > 1:
        raise OrmotError(f"{place} is one file, for {len(annotations)} sentences; give a folder")
    sentences = Counter(annotation.scene for annotation in annotations)
    paths = [
        _find(place, one, alone=sentences[one.scene] == 1) if place.is_dir() else place
        for one in annotations
    ]
    for annotation, path in zip(annotations, paths, strict=True):
        yield annotation, _read(path, scenes[annotation.scene], first_frame)


def _find(folder: Path, annotation: Annotation, *, alone: bool) -> Path:
    scene = folder / annotation.scene
    candidates = [
        scene / f"{annotation.path.stem}.txt",
        # TransRMOT and TempRMOT cut the name at its first dot.
        scene / annotation.path.name.partition(".")[0] / _TRANSRMOT_NAME,
        scene / mot_name(annotation.description),
        *([folder / f"{annotation.scene}.txt"] if alone else []),
    ]
    for path in candidates:
        if path.is_file():
            return path
    raise OrmotError(
        f"{annotation.path} has no tracks: expected {candidates[0]} or {candidates[1]}"
        " (empty, if the tracker found nobody)"
    )


def _read(path: Path, scene: Scene, first_frame: int) -> Tracks:
    frames = read_mot(path, first_frame=first_frame)
    # TransRMOT and TempRMOT count the images of a folder, whatever numbers their names hold.
    by_position = path.name == _TRANSRMOT_NAME
    numbers = dict(enumerate(scene.indices)) if by_position else {i: i for i in scene.indices}
    if stray := frames.keys() - numbers.keys():
        raise OrmotError(
            f"{path} has a frame {min(stray) + first_frame}, which {scene.source.path} lacks;"
            " check --first-frame"
        )
    try:
        return collect(
            (numbers[frame], track.id, track.bbox)
            for frame, tracks in frames.items()
            for track in tracks
        )
    except ValueError as error:
        raise OrmotError(f"{path}: {error} (frames counted from 0)") from error
