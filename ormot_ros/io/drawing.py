"""A frame with its tracks drawn on it."""

from itertools import cycle
from typing import cast

import cv2
import numpy as np

from ormot_ros.frame import Image
from ormot_ros.geometry.ring import Ring
from ormot_ros.io.lettering import Colour, plate
from ormot_ros.result import Answer, Box, Person, Result

# After Okabe and Ito, whose colours stay apart for colour-blind readers.
_COLOURS = ((66, 228, 240), (233, 180, 86), (0, 159, 230), (167, 121, 204), (145, 198, 0))
_FAINT = (200, 200, 200)
_DARK = (24, 24, 24)


def draw(image: Image, result: Result, *, max_width: int | None = None) -> Image:
    """Give a copy with everyone's box and id, and each sentence and its people in a colour."""
    people, answers, setup = result.people, result.answers, result.setup
    canvas = _Canvas(image if setup.unwrapped is None else setup.unwrapped, setup.wraps, max_width)
    marks: dict[Person, list[tuple[float, Colour]]] = {}
    for answer, colour in zip(answers, cycle(_COLOURS)):
        for person in answer.referred:
            marks.setdefault(person, []).append((answer.beliefs[person.id], colour))
    for person in people:
        canvas.outline(person.box, _FAINT, 1)
        if person not in marks:
            canvas.label(person.box, f"#{person.id}", _FAINT, 0, share=0.75)
    for person, beliefs in marks.items():
        for layer, (belief, colour) in enumerate(beliefs):
            canvas.mark(person.box, f"#{person.id} ({belief:.0%})", colour, layer)
    for line, (answer, colour) in enumerate(zip(answers, cycle(_COLOURS))):
        canvas.caption(answer, colour, len(answers) - line)
    return canvas.image


class _Canvas:
    def __init__(self, image: Image, wraps: bool, max_width: int | None) -> None:
        height, width = image.shape[:2]
        self._scale = min((max_width or width) / width, 1.0)
        size = round(width * self._scale), max(round(height * self._scale), 1)
        # Averaging is several times slower, and only needed where bilinear would skip pixels.
        method = cv2.INTER_AREA if self._scale < 1 / 3 else cv2.INTER_LINEAR
        self.image = cast(Image, cv2.resize(image, size, interpolation=method))
        self._ring = Ring.of(self.image, wraps=wraps)
        self._text_size = max(round((size[0] * size[1]) ** 0.5 / 55), 14)
        self._bold = round(self._text_size / 7)
        self._turns = (0, -size[0], size[0]) if wraps else (0,)

    def outline(self, box: Box, colour: Colour, thickness: int, grow: int = 0) -> None:
        x1, y1, x2, y2 = (round(value * self._scale) for value in box)
        # Drawn again one turn away, a box on the seam stays open at both of the image's edges.
        for turn in self._turns:
            corners = (x1 + turn - grow, y1 - grow), (x2 + turn + grow, y2 + grow)
            cv2.rectangle(self.image, *corners, colour, thickness)

    def mark(self, box: Box, text: str, colour: Colour, layer: int) -> None:
        self.outline(box, colour, self._bold, layer * (self._bold + 1))
        self.label(box, text, colour, layer)

    def label(self, box: Box, text: str, colour: Colour, layer: int, share: float = 1.0) -> None:
        label = plate(text, round(share * self._text_size), _DARK, colour, self._ring.width)
        pieces = self._ring.pieces(np.multiply(box, self._scale))
        left, top, _, _ = max(pieces, key=lambda piece: piece[2] - piece[0])
        height, width = label.shape[:2]
        x = min(round(left) - self._bold // 2, self._ring.width - width)
        above = round(top) - (layer + 1) * height
        self._paste(label, max(x, 0), above if above >= 0 else round(top) + layer * height)

    def caption(self, answer: Answer, colour: Colour, lines_up: int) -> None:
        state = plate(answer.state.value, self._text_size, _DARK, colour, self._ring.width)
        height, width = state.shape[:2]
        top = max(self._ring.height - lines_up * height, 0)
        self._paste(state, 0, top)
        if answer.description:
            room = max(self._ring.width - width, 1)
            text = plate(answer.description, self._text_size, colour, _DARK, room)
            self._paste(text, width, top)

    def _paste(self, patch: Image, x: int, y: int) -> None:
        area = self.image[y : y + patch.shape[0], x : x + patch.shape[1]]
        area[:] = patch[: area.shape[0], : area.shape[1]]
