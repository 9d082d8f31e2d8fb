"""Reads a sentence into a query.

`request` finds the words that are about the person. Those become `tokens`, `spotting` marks the
runs that may be geometry, and `alternatives` parts them by kind of person. `clauses` cuts a
description up, `description` gives it a meaning, and `nouns` words what is left for the models.
"""

import re

from ormot_ros.errors import OrmotError
from ormot_ros.language import foreign, words
from ormot_ros.language.alternatives import condition_of
from ormot_ros.language.conditions import Either, Look
from ormot_ros.language.query import Query
from ormot_ros.language.ranks import NEAREST, Ranked
from ormot_ros.language.request import understand
from ormot_ros.language.spotting import spot
from ormot_ros.language.tokens import hide_quotes, split, tidy

MAX_CHARACTERS = 500
_SPEAKERS_PLACE = r"\bmy (left|right)\b|\b(next to|beside|near|close to|behind|front of) me\b"
_LANDMARK = r"\b((?<!ed )(?<!worn )by|near|(nearest|next|close) to|beside|behind) (an?|the) "


def read(text: str) -> Query:
    """Work out what geometry can answer, and what is left for the models."""
    if len(text) > MAX_CHARACTERS:
        raise OrmotError(
            f"the sentence has {len(text)} characters; shorten it to {MAX_CHARACTERS} or fewer"
        )
    whole = tidy(text)
    if not whole or whole.replace(" ", "-") in words.NOBODY:
        return Query(text, Either())
    line, restore = hide_quotes(whole)
    if foreign.is_foreign(line):
        if foreign.means_stop(line):
            return Query(text, Either())
        foreign.refuse_geometry(line)
        return Query(text, Look(whole), note="not English, so only looks are judged")

    request = understand(line, {word.lower() for word in re.findall(r"\b[A-Z][a-z]+", text)})
    if request.target is None:
        return Query(text, Either(), note=request.note)
    target = re.sub(words.NEITHER, r"not \1 \2 or ", request.target).replace(" ,", ",")
    condition = condition_of(spot(split(restore(target))))
    if request.is_speaker and not isinstance(condition, Ranked):
        condition = Ranked(NEAREST, range(1), condition)
    notes = []
    if re.search(_SPEAKERS_PLACE, target):
        notes.append("the speaker is taken to be at the robot, facing its way")
    if any(re.search(_LANDMARK, hide_quotes(phrase)[0]) for phrase, _ in condition.phrases()):
        notes.append("landmarks are judged poorly")
    return Query(
        text,
        condition,
        note="; ".join(notes),
        locks=request.is_speaker,
        person_id=request.person_id,
        previous=request.previous,
    )
