"""Mends typing slips.

A letter is added, dropped or changed only towards a word that the reader knows. A wider search
would turn every word that the dictionary lacks, such as "kurta", into another.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from ormot_ros.language import verbs, words
from ormot_ros.language.spotting import PATTERN_WORDS

_KEYS = {
    key: (row, column + row / 2)
    for row, keys in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, key in enumerate(keys)
}
_VOWELS = frozenset("aeiouy")
_LONGEST = 16
KNOWN = frozenset(PATTERN_WORDS).union(
    verbs.LEMMAS,
    words.NUMBERS,
    words.SYNONYMS,
    *(value for value in vars(words).values() if isinstance(value, frozenset)),
)


def mended(line: str) -> str:
    """Replace each word that is not English and is one slip from a known word."""
    return re.sub(r"(?<![\w'])[a-z]{3,}(?![\w'])", lambda match: _mended(match[0]), line)


def is_english(word: str) -> bool:
    """Tell whether a word is in the dictionary, which has common names too."""
    return word in KNOWN or _frequency(word) > 0


@lru_cache(maxsize=1024)
def _mended(word: str) -> str:
    if len(word) > _LONGEST or is_english(word):
        return word
    # Swapped and doubled letters are the surest signs of a slip, and then a letter left out.
    slips = sorted(set(_slips(word)))
    sure = [other for other in slips if set(other) == set(word)]
    near = [other for other in slips if other in KNOWN or (other in sure and len(word) > 4)]
    return max(
        filter(_frequency, near),
        key=lambda other: (other in sure, len(other) > len(word), _frequency(other)),
        default=word,
    )


def _slips(word: str) -> Iterator[str]:
    for index in range(len(word) + 1):
        start, rest = word[:index], word[index:]
        yield from (start + letter + rest for letter in ascii_lowercase)
        yield start + rest[1:2] + rest[:1] + rest[2:]
        if len(word) > 4 or rest[:1] == rest[1:2]:
            yield start + rest[1:]
        if rest and len(word) > 3:
            yield from (start + key + rest[1:] for key in _KEYS if _are_neighbours(key, rest[0]))
        if rest[:1] in _VOWELS and len(word) > 4:
            yield from (start + vowel + rest[1:] for vowel in _VOWELS)


def _are_neighbours(key: str, other: str) -> bool:
    return all(abs(a - b) <= 1 for a, b in zip(_KEYS[key], _KEYS[other], strict=True))


def _frequency(word: str) -> int:
    spellings, counts = _dictionary()
    index = int(np.searchsorted(spellings, word.encode()[:_LONGEST]))
    return int(counts[index]) if spellings[index : index + 1].tolist() == [word.encode()] else 0


@cache
def _dictionary() -> tuple[NDArray[np.bytes_], NDArray[np.int64]]:
    """Keep SymSpell's word counts in two arrays, as its own index takes seconds to build."""
    with (files("symspellpy") / "frequency_dictionary_en_82_765.txt").open("rb") as lines:
        table = np.loadtxt(lines, dtype=[("word", f"S{_LONGEST}"), ("count", "i8")], comments=None)
    order = np.argsort(table["word"])
    return table["word"][order], table["count"][order]
