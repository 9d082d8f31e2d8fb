"""The sentences to fit to: the data's own, and the model-labelled ones in `sentences.tsv`."""

import csv
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from ormot_ros.evaluation.annotations import Annotation, Tracks, read_annotations
from ormot_ros.evaluation.metrics import SAME_PERSON_IOU
from ormot_ros.frame import Floats
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.language.query import Query
from ormot_ros.language.reader import read

_SENTENCES = Path(__file__).with_name("sentences.tsv")


def read_sentences(data: Path) -> list[Annotation]:
    """Give every sentence that is about looks alone, with its boxes."""
    everyone = {one.scene: one for one in read_annotations(data / "referring/everyone")}
    sentences = [*read_annotations(data / "referring/annotations"), *_own(everyone)]
    return [one for one in sentences if _is_one_look(read(one.description))]


def are_labelled(everyone: Annotation, index: int, boxes: Floats, ring: Ring) -> list[bool]:
    """Tell of each box whether it is a labelled person's. Some scenes leave distant people out."""
    labels = as_boxes(list(everyone.tracks.get(index, {}).values()))
    return _touch(boxes, labels, ring)


def are_meant(sentence: Annotation, index: int, boxes: Floats, ring: Ring) -> list[bool | None]:
    """Tell of each box whether it is someone meant, or give None where the labels do not say."""
    if sentence.scored_frames is not None and index not in sentence.scored_frames:
        return [None] * len(boxes)
    meant, ignored = (list(t.get(index, {}).values()) for t in (sentence.tracks, sentence.ignored))
    labels = as_boxes(meant + ignored)
    # A box that only touches someone meant is badly placed, rather than the wrong person.
    touches = _touch(boxes, labels, ring)
    answers: list[bool | None] = [None if each else False for each in touches]
    for row, column in zip(*ring.match(boxes, labels, SAME_PERSON_IOU), strict=True):
        answers[row] = True if column < len(meant) else None
    return answers


def _touch(boxes: Floats, labels: Floats, ring: Ring) -> list[bool]:
    return [bool((row > SAME_PERSON_IOU / 2).any()) for row in ring.iou(boxes, labels)]


def _is_one_look(query: Query) -> bool:
    return len(query.looks) == 1 and query.reading == f'"{query.looks[0]}"'


def _own(everyone: dict[str, Annotation]) -> Iterator[Annotation]:
    with _SENTENCES.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", restval=""):
            labels = everyone[row["scene"]]
            meant, arguable = (set(map(int, row[key].split())) for key in ("ids", "arguable"))
            doubts = _only(labels.tracks, arguable)
            ignored = {
                frame: labels.ignored.get(frame, {}) | doubts.get(frame, {})
                for frame in labels.tracks.keys() | labels.ignored.keys()
            }
            tracks = _only(labels.tracks, meant)
            yield replace(labels, description=row["text"], tracks=tracks, ignored=ignored)


def _only(tracks: Tracks, ids: Collection[int]) -> Tracks:
    return {
        frame: kept
        for frame, people in tracks.items()
        if (kept := {key: box for key, box in people.items() if key in ids})
    }
