"""Boxes out of what a model wrote, which may be fenced, chatty, repetitive or cut short."""

import json
import re
from collections import Counter

import numpy as np

from ormot_ros.frame import Floats

_NUMBER = r"\s*(-?(?:[0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+))\s*"
_CORNERS = r"\[" + ",".join([_NUMBER] * 4) + r"\]"

LISTS = re.compile(_CORNERS)
"""Any `[x1, y1, x2, y2]`, bare, nested or between `<box>` tags."""

OBJECTS = re.compile(r"""["'](?:bbox_2d|bbox|box_2d)["']\s*:\s*["\[]?\s*""" + _CORNERS)
"""JSON objects such as `{"bbox_2d": [x1, y1, x2, y2], "label": "..."}`."""

# Labels echo the user's sentence and thoughts hold drafts, so numbers in them are not boxes.
_ASIDES = re.compile(
    r'"label"\s*:\s*"(?:[^"\\]|\\.)*"?|<ref>.*?(?:</ref>|\Z)|<think>.*?(?:</think>|\Z)', re.DOTALL
)
_OUTER_LIST = re.compile(r"\s*(?:```\w*\s*)?(?=\[\s*[\[\]{])")
_LOOP_REPEATS = 3


def read_corners(answer: str, form: re.Pattern[str]) -> Floats:
    """Give each complete box once, in the model's own units, with its corners in order."""
    corners = np.array(form.findall(_ASIDES.sub(" ", answer)), dtype=float).reshape(-1, 2, 2)
    boxes = np.sort(corners, axis=1).reshape(-1, 4)
    _, first = np.unique(boxes, axis=0, return_index=True)
    return boxes[np.sort(first)]


def is_complete(answer: str) -> bool:
    """Tell whether more tokens would be wasted: the list has closed, or the model is looping."""
    repeats = Counter(LISTS.findall(_ASIDES.sub(" ", answer)))
    if max(repeats.values(), default=0) >= _LOOP_REPEATS:
        return True
    opening = _OUTER_LIST.match(answer)
    if not opening:
        return False
    try:
        json.JSONDecoder().raw_decode(answer, opening.end())
    except (ValueError, RecursionError):
        return False
    return True
