"""A phrase about someone's looks, split into claims that a small model can check one by one.

Asked about "a man in a black coat and blue trousers", small models say Yes to anyone with some
black and some blue. Asked the colour of the trousers, they are mostly right.
"""

import math
import re
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

PALETTE = (
    *("black", "white", "gray", "red", "blue", "green"),
    *("yellow", "brown", "orange", "pink", "purple", "beige"),
)
PEOPLE = ("man", "woman", "child")

# CLIP takes a blurred adult for a child.
_CHILD_ALLOWANCE = -1.2
_COLOURS = {colour: colour for colour in PALETTE} | {
    "grey": "gray",
    "silver": "gray",
    "charcoal": "gray black",
    "navy": "blue black",
    "teal": "blue green",
    "turquoise": "blue green",
    "cyan": "blue",
    "olive": "green",
    "lime": "green",
    "khaki": "beige brown green",
    "tan": "beige brown",
    "camel": "beige brown",
    "cream": "beige white",
    "ivory": "beige white",
    "gold": "yellow",
    "maroon": "red purple",
    "burgundy": "red purple",
    "crimson": "red",
    "scarlet": "red",
    "violet": "purple",
    "lilac": "purple",
    "magenta": "pink purple",
    "dark": "black brown",
    "light": "white beige gray",
    "pale": "white beige gray",
}
_NOUNS = {
    "man": "man men male males guy guys gentleman gentlemen",
    "woman": "woman women female females lady ladies",
    "child": "child children kid kids toddler toddlers",
}
_WHO = {noun: who for who, nouns in _NOUNS.items() for noun in nouns.split()}
_ANYONE = "person|people|persons|someone|anyone|everyone|individuals?|pedestrians?|folks|those"
_UPPER = (
    r"(?:t[- ]?)?shirt|tee|top|blouse|polo|vest|sweater|sweatshirt|jumper|pullover|cardigan|hoodie"
    "|fleece|jersey|jacket|blazer|(?:over|rain)?coat|parka|anorak|windbreaker|suit|dress|clothe"
    "|clothing|outfit"
)
_LOWER = "trouser|pant|jean|short|skirt|legging|slack|chino|sweatpant|jogger"
_OTHER = (
    "hat|cap|beanie|helmet|hood|scarf|tie|glove|mask|apron|shoe|boot|sneaker|trainer|hair|umbrella"
    "|(?:hand|school|shopping |plastic |shoulder )?bag|backpack|rucksack|suitcase"
)
_COLOUR = rf"(?:(?:dark|light|pale|bright|navy)[- ])?(?:{'|'.join(_COLOURS)})(?:[- ]colou?red)?"
_LINK = r"(?:(?:,|\b(?:and|who|that|is|are|wearing|wears?|dressed|in|with|an?))\s+)*"
_COLOURED = re.compile(
    rf"(?P<link>{_LINK})(?:\b(?P<cut>long|short|big|small)\s+)?"
    rf"\b(?P<colours>{_COLOUR}(?:\s*(?:and|or|,|/|-)\s*{_COLOUR})*)\s+"
    rf"(?P<thing>(?:(?P<upper>{_UPPER})|(?P<lower>{_LOWER})|{_OTHER})(?:e?s)?)\b"
)
_BARE_COLOUR = re.compile(rf"\b(in|wearing) (?:all )?({_COLOUR})(?=$|,| who | with | \w+ing\b)")
_SUBJECT = re.compile(
    rf"^(?:(?:the|an?|all|any|every) )*(?P<before>(?:[\w-]+ ){{0,2}}?)"
    rf"(?P<noun>{'|'.join(_WHO)}|{_ANYONE})(?![\w'’])"
)
_DOUBT = re.compile(r"\b(?:not?|without|or|next to|beside|behind|near|than|whose)\b|n['’]t")
_SOMEONE_ELSE = re.compile(rf"\b(?:{'|'.join(_WHO)}|{_ANYONE}|boy|girl|baby)\b")


class Kind(Enum):
    """What a claim is about."""

    WHOLE = "the phrase as it was given"
    WHO = "a man, a woman or a child"
    UPPER = "the colour of what covers the chest"
    LOWER = "the colour of what covers the legs"
    ITEM = "the colour of something else"
    REST = "what is left of the phrase"


@dataclass(frozen=True)
class Claim:
    """One thing that must be true.

    For a colour, `text` is the thing that has it. `options` are the entries of `PALETTE`, or of
    `PEOPLE`, that would do. `allowance` is added to CLIP's log-odds, for a claim that is harder or
    easier to meet by chance than others of its kind.
    """

    kind: Kind
    text: str
    options: tuple[str, ...] = ()
    allowance: float = 0.0


@lru_cache(maxsize=1024)
def split(phrase: str) -> tuple[Claim, ...]:
    """Give the whole phrase, then its parts. Whatever is not understood stays in the last."""
    whole = Claim(Kind.WHOLE, phrase)
    subject = _SUBJECT.match(phrase)
    if not subject:
        return whole, Claim(Kind.REST, phrase)
    claims = [whole]
    if who := _WHO.get(subject["noun"]):
        claims.append(Claim(Kind.WHO, who, (who,), _CHILD_ALLOWANCE if who == "child" else 0))

    def take(match: re.Match[str]) -> str:
        # In "next to a woman in a red coat" and "with no red coat", the coat is not theirs.
        earlier = _COLOURED.sub("", match.string[: match.start()])
        if _DOUBT.search(earlier) or _SOMEONE_ELSE.search(earlier):
            return match[0]
        kind = Kind.UPPER if match["upper"] else Kind.LOWER if match["lower"] else Kind.ITEM
        parts = _options(match["colours"])
        # Each of two colours covers only half, and a colour with two names has two chances.
        claims.extend(Claim(kind, match["thing"], p, math.log(len(parts) / len(p))) for p in parts)
        return f"{match['link']}{match['thing']}" if kind is Kind.ITEM else ""

    tail = _COLOURED.sub(take, _BARE_COLOUR.sub(r"\1 \2 clothes", phrase[subject.end() :]))
    tail = " ".join(re.sub(r"^\s*(?:,|and\b)", "", tail).split())
    if subject["before"] or tail:
        claims.append(Claim(Kind.REST, f"a {subject['before']}person {tail}".strip()))
    return tuple(claims)


def _options(colours: str) -> list[tuple[str, ...]]:
    """Give the colours that would do: one set for "red or blue", one each for "red and blue"."""
    sets = []
    for colour in re.findall(_COLOUR, colours):
        words = [word for word in re.split("[- ]", colour) if word in _COLOURS]
        shaded = ["black"] if len(words) > 1 and words[0] in ("dark", "navy") else []
        sets.append([*_COLOURS[words[-1]].split(), *shaded])
    if re.search(r"\bor\b", colours):
        sets = [[colour for each in sets for colour in each]]
    return [tuple(dict.fromkeys(each)) for each in sets]
