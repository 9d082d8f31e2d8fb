"""Lines of text as small images, in any script for which a font is installed."""

import shutil
import subprocess
from functools import lru_cache
from typing import TypeAlias

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from ormot_ros.frame import Image

Colour: TypeAlias = tuple[int, int, int]
"""Blue, green, red."""


@lru_cache(maxsize=1024)
def plate(text: str, size: int, ink: Colour, ground: Colour, max_width: int) -> Image:
    """Set one line on a plain ground, shortened to fit. The result is shared: do not change it."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    font = _font("" if line.isascii() else "".join(sorted(set(line))), size)
    margin = size // 3
    while len(line) > 4 and (excess := (font.getlength(line) + 2 * margin) / max_width) > 1:
        line = line[: max(int(len(line) / excess) - 4, 1)] + "..."
    picture = PIL.Image.new("RGB", (int(font.getlength(line)) + 2 * margin, size + margin), ground)
    ImageDraw.Draw(picture).text((margin, picture.height / 2), line, ink, font, anchor="lm")
    return np.asarray(picture)


@lru_cache(maxsize=32)
def _font(letters: str, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    # Pillow's own font has little beyond ASCII; fontconfig knows which installed font has the rest.
    if letters and shutil.which("fc-match"):
        pattern = "sans:scalable=true:charset=" + " ".join(f"{ord(c):x}" for c in letters)
        match = subprocess.run(["fc-match", "-f", "%{file}", pattern], capture_output=True)
        if match.stdout:
            return ImageFont.truetype(match.stdout, size)
    return ImageFont.load_default(size)
