"""Spells out an "or" inside a noun phrase, since a small model judges one thing at a time."""

from collections.abc import Sequence

from ormot_ros.language import verbs, words
from ormot_ros.language.canonical import canonical
from ormot_ros.language.conditions import Condition, Look, any_of
from ormot_ros.language.tokens import Token, article_for, split, word_at, written

_MOST_CHOICES = 4


def look(phrase: str) -> Condition:
    """Give one look for each choice in "a black or blue coat" or "holding a cup or a phone".

    Where it is not clear how far the choice reaches, the phrase stays whole.
    """
    tokens = split(phrase)
    ors = [index for index, token in enumerate(tokens) if token.text == "or"]
    span = (_colours(tokens, *ors) or _things(tokens, *ors)) if len(ors) == 1 else None
    if span is None:
        return Look(canonical(phrase))
    listed = written(tokens[span.start : ors[0]]).removeprefix("either ").split(",")
    choices = [*filter(None, map(str.strip, listed)), written(tokens[ors[0] + 1 : span.stop])]
    if not 1 < len(choices) <= _MOST_CHOICES:
        return Look(canonical(phrase))
    return any_of([Look(canonical(_with(choice, tokens, span))) for choice in choices])


def _colours(tokens: Sequence[Token], at: int) -> range | None:
    before, after = word_at(tokens, at - 1), word_at(tokens, at + 1)
    if not {before, after} <= words.COLOURS:
        return None
    start, stop = at, at + 1
    while word_at(tokens, start - 1) in words.COLOURS | {","}:
        start -= 1
    while word_at(tokens, stop) in words.COLOURS:
        stop += 1
    if before in words.SHADES and stop > at + 2:
        stop -= 1  # Both share the end of "dark or light blue".
    return None if word_at(tokens, start - 1) == "and" else range(start, stop)


def _things(tokens: Sequence[Token], at: int) -> range | None:
    before, after = word_at(tokens, at - 1), word_at(tokens, at + 1)
    if {before, after} <= words.CLOTHES:
        return range(at - 1, at + 2)
    leads = [
        i for i, t in enumerate(tokens) if verbs.follows_noun(t.text) or t.text in verbs.STATES
    ]
    if after not in ("a", "an") or not leads or leads[-1] > at:
        return None
    rest = range(leads[-1] + 1, len(tokens))
    return None if any(tokens[index].text == "and" for index in rest) else rest


def _with(choice: str, tokens: Sequence[Token], span: range) -> str:
    start = list(tokens[: span.start])
    if word_at(tokens, span.start - 1) in ("a", "an"):
        start[-1] = article_for(choice)
    return written([*start, Token(choice), *tokens[span.stop :]])
