"""A sentence as words that remember how they were written."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ormot_ros.language import words
from ormot_ros.language.conditions import Condition
from ormot_ros.language.patterns import Role

# Text in quotes or angle brackets is one word, so nothing in it is read as grammar.
_QUOTE = r""""[^"]*"|“[^”]*”|(?<!\w)'[^']+'(?!\w)|<[^<> ]*>"""
_WORD = re.compile(rf"( ?)({_QUOTE}|\d+\.\d+|\w+(?:['-]\w+)*|\S)")
_QUOTED = re.compile(r"""["“”']([^"“”]*)["“”']""")


@dataclass(frozen=True)
class Token:
    """A word, or a run of words that may be geometry, with its `meaning` and its `role`."""

    text: str
    space: str = " "
    meaning: Condition | None = None
    role: Role | None = None
    before_noun: bool = False

    @property
    def first(self) -> str:
        """The first word."""
        return self.text.partition(" ")[0]


def tidy(text: str) -> str:
    """Give one line in lower case, with no final stop and no quotes around it."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'").replace("\ufeff", "")
    printable = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    line = " ".join("".join(printable).split()).rstrip(".!?。 ")
    quoted = _QUOTED.fullmatch(line)
    return quoted[1].strip().rstrip(".!?。 ") if quoted else line


def split(line: str) -> list[Token]:
    """Cut a tidy line into words, and spell contractions out."""
    tokens = []
    for space, word in _WORD.findall(line):
        spelt = words.CONTRACTIONS.get(word) or re.sub(
            r"^(is|are|was|were|do|does|did|has|have|had)n'?t$", r"\1 not", word
        )
        first, *rest = [word] if spelt == word else spelt.split()
        tokens += [Token(first, space), *map(Token, rest)]
    return tokens


def written(tokens: Sequence[Token]) -> str:
    """Put words back together."""
    return "".join(token.space + token.text for token in tokens).strip()


def hide_quotes(line: str) -> tuple[str, Callable[[str], str]]:
    """Put a mark for each quoted text, out of reach of rewording, and give a way to undo that."""
    quoted: list[str] = []

    def hide(match: re.Match[str]) -> str:
        quoted.append(match[0])
        return f"<{len(quoted) - 1}>"

    def restore(hidden: str) -> str:
        return re.sub(r"<(\d+)>", lambda m: "".join(quoted[int(m[1]) :][:1]), hidden)

    return re.sub(_QUOTE, hide, line), restore


def rewritten(line: str, rules: Iterable[tuple[str, str]]) -> str:
    """Apply regular expressions and their replacements, in order."""
    for pattern, replacement in rules:
        line = " ".join(re.sub(pattern, replacement, line).split())
    return line


def begins_time_clause(tokens: Sequence[Token], index: int) -> bool:
    """Tell "after opening the door" from "after a dog"."""
    following = word_at(tokens, index + 1).partition(" ")[0]
    return word_at(tokens, index) in ("before", "after") and (
        following.endswith("ing") or following in ("they", "he", "she", "that")
    )


def article_for(noun: str) -> Token:
    """Choose between "a" and "an"."""
    return Token("an" if re.match("(?!uni|use|eu|one)[aeiou]", noun) else "a")


def word_at(tokens: Sequence[Token], index: int) -> str:
    """Give the text at an index, or nothing beyond either end."""
    return tokens[index].text if 0 <= index < len(tokens) else ""
