"""What the engine asks of an LVLM, wherever it runs."""

from collections.abc import Sequence
from typing import Protocol

from ormot_ros.frame import Floats, Image


class Verifier(Protocol):
    """A model that answers Yes or No. Its `name` is what a scorer may have been fitted for."""

    name: str

    def verify(self, images: Sequence[Image], questions: Sequence[str]) -> Floats:
        """Give the log-odds of Yes against No for each image (rows) and question (columns)."""


class Lvlm(Verifier, Protocol):
    """A model that sees pictures and reads text. Users' text is never taken for its own tokens."""

    def ground(self, images: Sequence[Image], description: str) -> list[Floats]:
        """Box whoever fits the description: for each image, x1, y1, x2, y2 in its own pixels."""

    def write(self, images: Sequence[Image], prompt: str, *, max_tokens: int) -> str:
        """Answer in words about all the images together."""

    def embed(self, images: Sequence[Image]) -> Floats:
        """Give one vision feature for each image."""
