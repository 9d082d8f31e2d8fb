"""The forms of the verbs that the reader knows."""

import re
from collections.abc import Iterator

from ormot_ros.language import words


def third_person(verb: str) -> str:
    """Give the form that follows "a person who"."""
    plain = LEMMAS.get(verb)
    if plain is None and verb.endswith(("ed", "s")) and not verb.endswith("ss"):
        return verb
    return _with_s(plain or verb)


def participle(plain: str) -> str:
    """Give the form in -ing of a known verb."""
    if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]|begin", plain):
        return plain + plain[-1] + "ing"
    return re.sub("(?<=[^e])e$", "", re.sub("ie$", "y", plain)) + "ing"


def is_participle(word: str) -> bool:
    """Tell whether a word can follow "a person", as "holding" and "dressed" do."""
    regular = word.endswith("ing") or (word.endswith("ed") and word not in LEMMAS)
    return word in words.PARTICIPLES or (regular and word not in words.NOT_PARTICIPLES)


def is_verb(word: str) -> bool:
    """Tell whether a word is a participle or any form of a known verb."""
    return is_participle(word) or (word in LEMMAS and word not in words.NOT_PARTICIPLES)


def follows_noun(word: str) -> bool:
    """Tell whether a word can come straight after "a person"."""
    return word in words.PREPOSITIONS or word == "whose" or is_participle(word)


def is_past(word: str) -> bool:
    """Tell whether a word is the past tense of a known verb."""
    plain = LEMMAS.get(word, word)
    return word not in (plain, _with_s(plain)) and not word.endswith("ing")


def _with_s(plain: str) -> str:
    if plain == "have":
        return "has"
    if re.search("[^aeiou]y$", plain):
        return plain[:-1] + "ies"
    return plain + ("es" if plain.endswith(("s", "sh", "ch", "x", "o")) else "s")


def _forms(table: str) -> Iterator[tuple[str, str]]:
    for entry in table.split():
        plain, *irregular = entry.split(",")
        # Both spellings are listed where a last letter may double: the wrong one is no word.
        stems = (plain.removesuffix("e"), plain + plain[-1], re.sub("y$", "i", plain))
        regular = [stem + ending for stem in stems for ending in ("ing", "ed")]
        for form in (plain, _with_s(plain), *regular, *irregular):
            yield form, plain


STATES = frozenset(dict(_forms(words.STATES)))
DEEDS = frozenset(dict(_forms(words.DEEDS)))
LEMMAS = dict(_forms(f"{words.STATES} {words.DEEDS} {words.ACTIVITIES}"))
"""The plain form of each form."""
