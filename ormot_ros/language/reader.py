"""Reads a sentence into a query."""

from ormot_ros.errors import OrmotError
from ormot_ros.language.conditions import All, Either, Look
from ormot_ros.language.query import Query

MAX_CHARACTERS = 500


def read(text: str) -> Query:
    """Work out what geometry can answer, and what is left for the models."""
    if len(text) > MAX_CHARACTERS:
        raise OrmotError(
            f"the sentence has {len(text)} characters; shorten it to {MAX_CHARACTERS} or fewer"
        )
    phrase = " ".join(text.lower().split()).rstrip(".!? ")
    if phrase in ("all people", "people", "everyone", "everybody"):
        return Query(text, All())
    return Query(text, Look(phrase) if phrase else Either())
