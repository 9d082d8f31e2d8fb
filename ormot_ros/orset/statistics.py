"""Table 1 of the paper and the distributions of its Figure 4, for any set of annotations."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

import cv2
import numpy as np
import regex
from tabulate import tabulate
from wordcloud import STOPWORDS

from ormot_ros.evaluation.annotations import Annotation
from ormot_ros.evaluation.scenes import Scene
from ormot_ros.frame import Frame, Image
from ormot_ros.orset.keyframes import thumbnail
from ormot_ros.orset.types import types_of

_FRAMES_BIN = 200
_CHARACTERS_BIN = 20
_MOST_BINS = 20
_LISTED_WORDS = 15
_SAMPLE_PERIOD_S = 1.0
_EDGE_CONTRAST = 20
_MOVED_EDGES = 0.5
_MOVING_SAMPLES = 0.1


def measure(annotations: Sequence[Annotation], scenes: Sequence[Scene] = ()) -> dict[str, Any]:
    """Give what `--json` writes. Camera state and image size need the scenes."""
    types = [types_of(annotation) for annotation in annotations]
    texts = [unicodedata.normalize("NFC", annotation.description) for annotation in annotations]
    frames = [len(annotation.tracks) for annotation in annotations]
    # Unlike `re`, this takes combining marks for parts of a word.
    words = (word for text in texts for word in regex.findall(r"\w+(?:['-]\w+)*", text.casefold()))
    result = {
        "scenes": len({annotation.scene for annotation in annotations}),
        "boxes": sum(len(people) for one in annotations for people in one.tracks.values()),
        "objects": sum(len(set().union(*one.tracks.values())) for one in annotations),
        "descriptions": len(annotations),
        "omnidirectional": sum("omnidirectional" in names for names in types),
        "model_written": sum(annotation.model_written for annotation in annotations),
        "typed_by_keywords": sum(not annotation.types for annotation in annotations),
        "mean_frames": fmean(frames),
        "mean_words": fmean(len(text.split()) for text in texts),
        "words": dict(Counter(word for word in words if word not in STOPWORDS).most_common()),
        "types": dict(Counter(" + ".join(names) or "other" for names in types).most_common()),
        "track_lengths": _histogram(frames, _FRAMES_BIN),
        "description_lengths": _histogram([len(text) for text in texts], _CHARACTERS_BIN),
    }
    if scenes:
        samples = (scene.frames("camera", period_s=_SAMPLE_PERIOD_S) for scene in scenes)
        moving = sum(map(camera_moves, samples))
        result["cameras"] = {"static": len(scenes) - moving, "moving": moving}
        result["image_sizes"] = sorted({scene.size for scene in scenes})
    return result


def render(statistics: dict[str, Any]) -> str:
    """Lay the statistics out as tables."""
    cameras, unknown = statistics.get("cameras"), "needs --scenes"
    sizes = ", ".join(f"{w} × {h}" for w, h in statistics.get("image_sizes", ()))
    table = {
        "Video scenes": statistics["scenes"],
        "Total boxes": statistics["boxes"],
        "Annotated objects": statistics["objects"],
        "Language descriptions": statistics["descriptions"],
        "Omnidirectional-specific descriptions": statistics["omnidirectional"],
        "Average frames per description": f"{statistics['mean_frames']:.1f}",
        "Average description length": f"{statistics['mean_words']:.1f} words",
        "Camera state (static / moving)": (
            f"{cameras['static']} / {cameras['moving']}" if cameras else unknown
        ),
        "Image size": sizes or unknown,
        "Model-written, not reviewed": statistics["model_written"],
        "Type guessed from keywords": statistics["typed_by_keywords"],
    }
    tables = [
        (table.items(), ("statistic", "value")),
        (list(statistics["words"].items())[:_LISTED_WORDS], ("word", "uses")),
        (statistics["types"].items(), ("type", "descriptions")),
        (statistics["track_lengths"].items(), ("frames", "descriptions")),
        (statistics["description_lengths"].items(), ("characters", "descriptions")),
    ]
    return "\n\n".join(
        tabulate(list(rows), headers, tablefmt="github", disable_numparse=True)
        for rows, headers in tables
    )


def camera_moves(frames: Iterable[Frame]) -> bool:
    """Tell from frames a second apart whether the camera moves: then most edges shift."""
    small = (thumbnail(frame.image) for frame in frames)
    moved = [_edges_moved(a, b) > _MOVED_EDGES for a, b in pairwise(small)]
    return bool(moved) and fmean(moved) > _MOVING_SAMPLES


def _edges_moved(before: Image, after: Image) -> float:
    contrast = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, np.ones((3, 3), dtype=np.uint8))
    edges = contrast > _EDGE_CONTRAST
    changed = cv2.absdiff(before, after)[edges] > contrast[edges] / 4
    return float(changed.mean()) if edges.any() else 0.0


def _histogram(values: Sequence[int], step: int) -> dict[str, int]:
    counts = Counter(min(value // step, _MOST_BINS) for value in values)
    return {
        f"{i * step}+" if i == _MOST_BINS else f"{i * step}–{(i + 1) * step - 1}": counts[i]
        for i in range(max(counts) + 1)
    }
