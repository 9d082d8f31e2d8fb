"""Finds the runs of words that may be geometry.

A phrase counts only if what follows cannot continue it: "on the left" does in "on the left,
waving", and does not in "on the left shoulder" or "on the left of the door".
"""

import re
from collections.abc import Sequence
from itertools import accumulate

from ormot_ros.language import facts, verbs, words
from ormot_ros.language.conditions import Condition, all_of
from ormot_ros.language.phrases import MANNERS, PHRASES, Kind, Phrase
from ormot_ros.language.tokens import Token, word_at, written

_PATTERNS = [(re.compile(phrase.pattern), phrase) for phrase in PHRASES]
_BREAKS = (
    words.LINKS | words.RELATIVES | words.COPULAS | words.THEN | words.NEGATORS | words.EXCEPTIONS
) | {"", "or", "whose", "with", "without", "before", "after", "other", "apart", "can", "(", ")"}
_GRAMMAR = _BREAKS | words.PREPOSITIONS | words.DETERMINERS | {"of"}
_DRESS = words.COLOURS | words.CLOTHES


def spot(tokens: Sequence[Token]) -> list[Token]:
    """Join the words of each phrase into one token that carries its meaning."""
    keys = [_key(tokens, index) for index in range(len(tokens))]
    line = "".join(key and key + " " for key in keys)
    offsets = [0, *accumulate(len(key) + bool(key) for key in keys)]
    found: dict[int, tuple[int, Token]] = {}
    # From the right, because one phrase may end where another begins.
    for start in reversed(range(len(tokens))):
        fitting = [entry for entry in _PATTERNS if entry[0].match(line, offsets[start])]
        for stop in range(len(tokens), start, -1) if fitting and keys[start] else ():
            for pattern, phrase in fitting:
                match = pattern.fullmatch(line, offsets[start], offsets[stop] - 1)
                if match and start not in found:
                    before_noun = _before_noun(tokens, start, stop, phrase.kind)
                    if before_noun or stop in found or _ends(tokens, stop, phrase.kind):
                        text, meaning = written(tokens[start:stop]), _meaning(phrase, match)
                        token = Token(text, tokens[start].space, meaning, phrase.kind, before_noun)
                        found[start] = stop, token

    result, index = [], 0
    while index < len(tokens):
        index, token = found.get(index, (index + 1, tokens[index]))
        result.append(token)
    return result


def _key(tokens: Sequence[Token], index: int) -> str:
    word, following = tokens[index].text, word_at(tokens, index + 1)
    if word in ("a", "half") and word_at(tokens, index - 1) != "half":
        # These are numbers only before a unit: "within a metre", "within half a metre".
        unit = following if word == "a" else word_at(tokens, index + 2)
        if unit in ("metre", "meter", "foot", "yard"):
            return "1" if word == "a" else "0.5"
    if word == "a" and word_at(tokens, index - 1) == "half":
        return ""
    parts = [word] if word == "left" else [verbs.LEMMAS.get(p, p) for p in word.split("-")]
    if word.startswith("left-"):
        parts[0] = "left"
    return " ".join(str(words.NUMBERS.get(part, part)) for part in parts).strip()


def _meaning(phrase: Phrase, match: re.Match[str]) -> Condition:
    meaning = phrase.meaning if isinstance(phrase.meaning, Condition) else phrase.meaning(match)
    manners = [MANNERS[word] for word in match[0].split() if word in MANNERS]
    if meaning is facts.MOVING and manners:
        return all_of(manners)
    # People say "walks past" of anyone on foot, and the phrase already means that they move.
    paces = [manner for manner in manners if manner is not facts.WALKING]
    return meaning if meaning is facts.STOPPING else all_of([meaning, *paces])


def _ends(tokens: Sequence[Token], stop: int, kind: Kind) -> bool:
    word, following = word_at(tokens, stop), word_at(tokens, stop + 1)
    if word in ("and", "or") and following in ("left", "right") and stop + 2 < len(tokens):
        return False
    if word in _BREAKS or verbs.is_participle(word):
        return True
    if kind is Kind.MOTION:
        # "Standing in a red coat" is two things, and "standing in line" is one.
        return word == "in" and any(t.text in _DRESS for t in tokens[stop + 1 : stop + 4])
    if kind is Kind.BARE_PLACE:
        return word == "in"
    verb = word in verbs.LEMMAS and word not in words.NOT_PARTICIPLES | {"exit", "stand", "step"}
    return verb or word in words.PREPOSITIONS | words.AUXILIARIES


def _before_noun(tokens: Sequence[Token], start: int, stop: int, kind: Kind) -> bool:
    """Tell whether a phrase is an adjective, as in "the nearest man" or "tall walking men"."""
    before, after = word_at(tokens, start - 1), word_at(tokens, stop)
    if kind not in (Kind.MOTION, Kind.BARE_PLACE) or after in _GRAMMAR | words.COMPOUNDS:
        return False
    last = tokens[stop - 1].text
    if last in ("left", "right") or (kind is Kind.MOTION and stop - start > 1 and last != "fast"):
        return after in words.PEOPLE | words.ANYONE
    if kind is Kind.MOTION and last in verbs.LEMMAS and not last.endswith("ing"):
        return False
    if before in ("", "or", "and", *words.DETERMINERS - {"that", "those"}) or tokens[start].text == "the":
        return True
    return before not in words.PEOPLE | words.RELATIVES and after in words.PEOPLE | words.ANYONE
