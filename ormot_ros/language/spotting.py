"""Finds the runs of words that may be geometry.

A phrase counts only if what follows cannot continue it: "on the left" does in "on the left,
waving", and does not in "on the left shoulder" or "on the left of the door".
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from ormot_ros.language import facts, verbs, words
from ormot_ros.language.conditions import Condition, all_of
from ormot_ros.language.motions import MANNERS, MOTIONS, PATHS
from ormot_ros.language.patterns import Meaning, Role, compiled
from ormot_ros.language.places import BARE_PLACES, PLACES
from ormot_ros.language.tokens import Token, begins_time_clause, word_at, written

_PHRASES = [
    (compiled(f"<lead>({pattern})" if role is Role.MOTION else pattern), role, meaning)
    for role, table in zip(Role, (PLACES, BARE_PLACES, MOTIONS, PATHS), strict=True)
    for pattern, meaning in table.items()
]
PATTERN_WORDS = {
    word + plural * bool(optional)
    for pattern, _, _ in _PHRASES
    for word, optional in re.findall(r"([a-z]{2,}?)(s\?)?(?![a-z])", pattern.pattern)
    for plural in ("", "s")
}
_BREAKS = words.LINKS | words.RELATIVES | words.COPULAS | words.THEN | words.NEGATORS
_BREAKS |= words.EXCEPTIONS | {"", "or", "whose", "with", "without", "other", "apart", "can"}
_GRAMMAR = _BREAKS | words.PREPOSITIONS | words.DETERMINERS | {"of"}
_DRESS = words.COLOURS | words.CLOTHES
_SINGLE_UNITS = ("metre", "meter", "foot", "yard")


def spot(tokens: Sequence[Token]) -> list[Token]:
    """Join the words of each phrase into one token that carries its meaning."""
    keys = [_key(tokens, index) for index in range(len(tokens))]
    found: dict[int, tuple[int, Token]] = {}
    # From the right, because one phrase may end where another begins.
    for start, stop, role, meaning in _candidates(keys):
        if start in found:
            continue
        after = found[stop][1] if stop in found else None
        noun = found[stop][0] if after and after.before_noun else stop
        before_noun = _before_noun(tokens, start, stop, noun, role)
        chained = after and after.role is not Role.PATH
        if before_noun or (noun == stop and (chained or _ends(tokens, start, stop, role))):
            text = written(tokens[start:stop])
            found[start] = stop, Token(text, tokens[start].space, meaning, role, before_noun)

    result, index = [], 0
    while index < len(tokens):
        index, token = found.get(index, (index + 1, tokens[index]))
        result.append(token)
    return result


def _candidates(keys: Sequence[str]) -> Iterator[tuple[int, int, Role, Condition]]:
    """Give every run of words that fits a pattern: the last start first, and then the longest."""
    line = "".join(key and key + " " for key in keys)
    offsets = [0, *accumulate(len(key) + bool(key) for key in keys)]
    for start in reversed(range(len(keys))):
        fitting = [entry for entry in _PHRASES if entry[0].match(line, offsets[start])]
        for stop in range(len(keys), start, -1) if fitting and keys[start] else ():
            for pattern, role, meaning in fitting:
                if match := pattern.fullmatch(line, offsets[start], offsets[stop] - 1):
                    yield start, stop, role, _with_manner(meaning, match)


def _key(tokens: Sequence[Token], index: int) -> str:
    """Give a word as the patterns spell it."""
    before, word, after, beyond = (word_at(tokens, index + step) for step in (-1, 0, 1, 2))
    if word == "half" and after == "a" and beyond in _SINGLE_UNITS:
        return "0.5"
    if word == "a" and after in _SINGLE_UNITS:
        return "" if before == "half" else "1"
    parts = [part if part == "left" else verbs.LEMMAS.get(part, part) for part in word.split("-")]
    return " ".join(str(words.NUMBERS.get(part, part)) for part in parts).strip()


def _with_manner(entry: Meaning, match: re.Match[str]) -> Condition:
    meaning = entry if isinstance(entry, Condition) else entry(match)
    manners = [MANNERS[word] for word in match[0].split() if word in MANNERS]
    # People say "walks past" of anyone on foot, and the phrase already means that they move.
    paces = [manner for manner in manners if manner is not facts.WALKING]
    if meaning is facts.MOVING:
        return all_of(paces or manners or [meaning])
    return meaning if meaning is facts.STOPPING else all_of([meaning, *paces])


def _ends(tokens: Sequence[Token], start: int, stop: int, role: Role) -> bool:
    last, word, following = (word_at(tokens, stop + step) for step in (-1, 0, 1))
    if word in ("and", "or") and following in ("left", "right") and stop + 2 < len(tokens):
        return False
    if word in _BREAKS or begins_time_clause(tokens, stop):
        return True
    if verbs.is_participle(word):
        # Neither "still eating" nor "stops talking" is about the feet.
        return stop - start > 1 or verbs.LEMMAS.get(last, last) not in words.TAKE_A_VERB
    if role is Role.MOTION and last not in words.LANDMARKS:
        # "Standing in a red coat" is two things, and "standing in line" is one.
        return word == "in" and any(t.text in _DRESS for t in tokens[stop + 1 : stop + 4])
    if role is Role.BARE_PLACE:
        return word == "in"
    verb = verbs.is_verb(word) and word not in words.ALSO_NOUNS
    return verb or word in words.PREPOSITIONS | words.AUXILIARIES


def _before_noun(tokens: Sequence[Token], start: int, stop: int, noun: int, role: Role) -> bool:
    """Tell whether a phrase is an adjective, as in "the nearest man" or "tall walking men"."""
    before, first, last, after = (word_at(tokens, i) for i in (start - 1, start, stop - 1, noun))
    if role not in (Role.MOTION, Role.BARE_PLACE) or after in _GRAMMAR | words.COMPOUNDS:
        return False
    finite = last != "left" and last in verbs.LEMMAS and not last.endswith("ing")
    if first == "the" or finite or verbs.is_participle(after) or before in words.PEOPLE:
        return False
    doubtful = last in ("left", "right", "side", "still") or (
        role is Role.MOTION and stop - start > 1
    )
    if before in ("", "the", "a", "an") and not doubtful:
        return True
    return after in words.PEOPLE | words.ANYONE and before not in words.RELATIVES
