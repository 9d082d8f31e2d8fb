"""Our own tracks for annotated sentences, made once and kept."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from ormot_ros.api import Tracker
from ormot_ros.errors import OrmotError
from ormot_ros.evaluation.annotations import Annotation, Tracks
from ormot_ros.evaluation.scenes import Scene
from ormot_ros.evaluation.store import Store, footage_digest
from ormot_ros.io.atomic import replacing
from ormot_ros.io.tracks import read_jsonl, rows
from ormot_ros.language.reader import MAX_CHARACTERS, read
from ormot_ros.settings import Settings

_log = logging.getLogger(__name__)


def track_annotations(
    annotations: Sequence[Annotation], scenes: Mapping[str, Scene], settings: Settings, cache: Path
) -> Iterator[tuple[Annotation, Tracks]]:
    """Give each annotation's tracks, scene by scene, running only what `cache` lacks."""
    refused = {one.path for one in annotations if _is_refused(one)}
    # Else a sentence's tracks would depend on the others that share its pass.
    settings = settings.changed({"detector.sweep_s": 0.0})
    tracker, store = Tracker(settings=settings), Store(cache, settings)
    for number, scene in enumerate(scenes.values(), start=1):
        here = [annotation for annotation in annotations if annotation.scene == scene.name]
        own = [annotation for annotation in here if annotation.path not in refused]
        footage = footage_digest(scene.source.path, scene.source.rate_hz, scene.topic)
        paths = {one.description: store.path(footage, one.description) for one in own}
        waiting = {text: path for text, path in paths.items() if not path.exists()}
        _log.info(
            "Scene %d of %d, %s: %d sentence(s) to track, %d kept from an earlier run",
            *(number, len(scenes), scene.name, len(waiting), len(paths) - len(waiting)),
        )
        if settings.detector.model == "lvlm":
            # Such sentences share no work and take an hour each, so each is kept as it ends.
            for done, (text, path) in enumerate(waiting.items()):
                _run(tracker, scene, {text: path}, f"sentence {done + 1} of {len(waiting)}")
        elif waiting:
            _run(tracker, scene, waiting, "tracking")
        for annotation in here:
            kept = () if annotation.path in refused else read_jsonl(paths[annotation.description])
            yield annotation, {row.frame: {one.id: one.bbox for one in row.tracks} for row in kept}


def _is_refused(annotation: Annotation) -> bool:
    """Tell whether a robot would refuse a sentence, and so find nobody. That is scored as it is."""
    try:
        if read(annotation.description).previous:
            raise OrmotError("it speaks of an earlier request")
    except OrmotError as error:
        if len(annotation.description) > MAX_CHARACTERS:
            raise OrmotError(f"{annotation.path}: {error}") from error
        _log.warning("%s is scored as finding nobody: %s", annotation.path, error)
        return True
    return False


def _run(tracker: Tracker, scene: Scene, paths: Mapping[str, Path], task: str) -> None:
    with ExitStack() as stack:
        files = [
            stack.enter_context(stack.enter_context(replacing(path)).open("w", encoding="utf-8"))
            for path in paths.values()
        ]
        tracker.reset(list(paths))
        for frame in scene.frames(task, tracker.settings.camera):
            for file, row in zip(files, rows(tracker.step(frame)), strict=True):
                file.write(row.json())
