"""What differs between LVLMs: the prompt, the answer's format and what its coordinates mean."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from ormot_ros.frame import Floats, Image
from ormot_ros.models.lvlm.answers import LISTS, OBJECTS, read_corners
from ormot_ros.models.lvlm.wording import as_text
from ormot_ros.settings.lvlm import LvlmSettings

Size: TypeAlias = tuple[int, int]
"""Width and height."""

# A box that lies mostly outside the image is in other units, and clipping would invent a place.
_LEAST_INSIDE = 0.5
# The least that Qwen3-VL's own processor shows.
_CROP_TOKENS = 64


def pixels(corners: Floats, shown: Size) -> Floats:
    """Read pixels of the image as the model saw it, after resizing."""
    return np.asarray(corners / np.tile(shown, 2))


def thousandths(corners: Floats, shown: Size) -> Floats:
    """Read 0 to 1000 along each axis."""
    return corners / 1000


def fractions(corners: Floats, shown: Size) -> Floats:
    """Read 0 to 1 along each axis."""
    return corners


def padded_square(corners: Floats, shown: Size) -> Floats:
    """Read 0 to 1, or else 0 to 999, on the square that the image is centred in."""
    full = np.where(corners.max(axis=1, keepdims=True) <= 1, 1, 999)
    centred: Floats = (corners / full - 0.5) * max(shown) / np.tile(shown, 2)
    return centred + 0.5


@dataclass(frozen=True)
class Family:
    """Models that are asked, and answer, in the same way.

    `pattern` finds the family in a config's `model_type` or a served name, reduced to lower-case
    letters and digits. `coordinates` turns the answer's numbers into fractions of the image.
    `token_px` is the side of one image token, where the model takes images of any size.
    """

    pattern: str
    native_prompt: str
    paper_prompt: str
    form: re.Pattern[str]
    coordinates: Callable[[Floats, Size], Floats]
    token_px: int | None = None
    thinks: bool = False

    def prompt(self, description: str, wording: str) -> str:
        """Ask for the boxes of whoever fits the description."""
        if wording == "paper":
            return self.paper_prompt.replace("{description}", as_text(description))
        return self.native_prompt.replace("{description}", as_text(description).rstrip(". "))

    def shown_size(self, image: Image, settings: LvlmSettings, *, grounding: bool) -> Size:
        """Give the size to show an image at: one that Qwen's own resizing leaves as it is."""
        height, width = image.shape[:2]
        if self.token_px is None:
            return width, height
        most_tokens = settings.max_image_tokens
        least_tokens = min(settings.min_image_tokens if grounding else _CROP_TOKENS, most_tokens)
        across, down = width / self.token_px, height / self.token_px
        columns, rows = round(across), round(down)
        if columns * rows > most_tokens:
            scale = math.sqrt(most_tokens / (across * down))
            columns, rows = math.floor(across * scale), math.floor(down * scale)
        elif columns * rows < least_tokens:
            scale = math.sqrt(least_tokens / (across * down))
            columns, rows = math.ceil(across * scale), math.ceil(down * scale)
        return max(columns, 1) * self.token_px, max(rows, 1) * self.token_px

    def boxes(self, answer: str, image: Image, shown: Size) -> Floats:
        """Read an answer about an image that was shown at some size, in the image's own pixels."""
        claimed = self.coordinates(read_corners(answer, self.form), shown)
        inside = claimed.clip(0, 1)
        kept = inside[_areas(inside) > _LEAST_INSIDE * _areas(claimed)]
        boxes: Floats = kept * np.tile(image.shape[1::-1], 2)
        return boxes


def _areas(boxes: Floats) -> Floats:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


_PAPER_LABEL = (
    "Please detect and label all {description} in the following image and mark their positions."
)
_PAPER_DETECT = (
    "Please detect all {description} in the image and output their coordinates in the "
    "[x1, y1, x2, y2] format."
)
_JSON = (
    "Locate every person who fits this description: {description}. Output their bbox coordinates "
    'in JSON format, as [{"bbox_2d": [x1, y1, x2, y2]}], or [] if nobody fits.'
)
_REGION = "Please provide the bounding box coordinate of the region this sentence describes: "
_SPELT_OUT = (
    "Find every person who fits this description: {description}. Give each one's box as "
    "[x1, y1, x2, y2], in fractions of the image from 0 to 1, or [] if nobody fits."
)
_QWEN3 = Family("qwen3vl", _JSON, _PAPER_LABEL, OBJECTS, thousandths, token_px=32)

FAMILIES = {
    "qwen2.5-vl": Family("qwen25vl", _JSON, _PAPER_LABEL, OBJECTS, pixels, token_px=28),
    "qwen3-vl": _QWEN3,
    "qwen3.5": replace(_QWEN3, pattern="qwen35", thinks=True),
    "internvl3.5": Family(
        "internvl", _REGION + "<ref>{description}</ref>", _PAPER_DETECT, LISTS, thousandths
    ),
    "llava-next": Family(
        "llava(next|v?16)", _REGION + "{description}.", _PAPER_DETECT, LISTS, fractions
    ),
    "deepseek-vl": Family("deepseekvl(?!v?2)", _SPELT_OUT, _PAPER_DETECT, LISTS, padded_square),
    "generic": Family("", _SPELT_OUT, _PAPER_DETECT, LISTS, fractions),
}


def family_of(settings: LvlmSettings, name: str) -> Family:
    """Give the family that is set, or else the one that a `model_type` or served name suggests."""
    if settings.family != "auto":
        return FAMILIES[settings.family]
    plain = re.sub("[^a-z0-9]", "", name.lower())
    return next(family for family in FAMILIES.values() if re.search(family.pattern, plain))
