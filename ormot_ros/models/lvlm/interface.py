"""What the engine asks of an LVLM, wherever it runs."""

from collections.abc import Sequence
from typing import Protocol

from ormot_ros.frame import Floats, Image


class Lvlm(Protocol):
    """A model that sees pictures and reads text. Users' text is never taken for its own tokens."""

    def ground(self, images: Sequence[Image], description: str) -> list[Floats]:
        """Box whoever fits the description: for each image, x1, y1, x2, y2 in its own pixels."""

    def verify(self, images: Sequence[Image], questions: Sequence[str]) -> Floats:
        """Give the log-odds of Yes against No for each image (rows) and question (columns)."""

    def write(self, images: Sequence[Image], prompt: str, *, max_tokens: int) -> str:
        """Answer in words about all the images together."""

    def embed(self, images: Sequence[Image]) -> Floats:
        """Give one vision feature for each image."""


class SmallLvlm(Protocol):
    """A model too small to judge a whole phrase, whose answers can be begun for it."""

    def first_words(
        self, image: Image, questions: Sequence[tuple[str, str]], words: Sequence[str]
    ) -> Floats:
        """Give the logit of each word (columns) after each question and start of an answer."""
