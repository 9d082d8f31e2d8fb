"""Takes out of a line what speech and haste put in: greetings, fillers and false starts.

The lines here have their quotes hidden, and a comma as a word of its own for every pause.
"""

import re

from ormot_ros.language import words
from ormot_ros.language.spelling import mended
from ormot_ros.language.tokens import rewritten

_PERSON = words.any_word(words.PEOPLE | {"one"})
_LOOK = words.any_word(words.COLOURS | words.TRAITS | words.THINGS | {"a", "an", "the"})
_GREETING = (
    "hey|hi|hello|yo|cheers|(thanks|thank you)( (very|so) much| a lot)?"
    "|good (morning|afternoon|evening|job|boy$)"
)
_ADDRESS = "robot|bot|buddy|mate|pal|dude|man|guys|folks|everyone|everybody|boy|there"
_PAUSES = ((r"(?<!\d)[.,:]|[.,:](?!\d)|[!?;…—–]| -+ ", " , "), (r"\s+", " "))
_SHORTHAND = (
    (r"\bw/o\b", "without"),
    (r"\bw/ ?", "with "),
    (" & ", " and "),
    (r"\bu\b(?!-)", "you"),
    (r"\bur\b", "your"),
    (r"(?<![a-z])o ?'? ?clock\b", "o'clock"),
    (r"\bppl\b", "people"),
    (r"\bi'?m\b", "i am"),
    (r"\bi'?ve( got)?\b", "i have"),
    (r"\b(s?he|it|there|where|that|who)'?s\b", r"\1 is"),
    (r"\bdon'?t\b", "do not"),
    (r"\bnevermind\b", "never mind"),
    (r"\bno[ -]?one\b", "nobody"),
    (rf"\bclosets(?= {_PERSON}\b)", "closest"),
)
_FILLERS = (
    (r"\b(u+[hm]+|e+r+m*|a+h+|o+h+|h+m+|m{3,})\b(?!-)", ""),
    (rf"\b({_GREETING})\b(?!-| vis)( ({_ADDRESS})\b(?! (in|with|wearing|is)\b))?", ""),
    (r"\b(please|pls|plz|kindly|ok|okay|alright|all right|yeah|yep|yes|excuse me)\b", ""),
    (r"\b(i (guess|think|believe|suppose)|you know|(kind|sort) of|kinda|sorta|basically)\b", ""),
    (r"\b(maybe|perhaps|probably|literally|right (now|away)|for (me|now)$)\b", ""),
    (r"\b(anywhere|somewhere|asap|lol)\b", ""),
    (r"\b(if (you (can|could|would|do not mind)|possible)|(can|could|will|would) you$)", ""),
    (rf"\b(the|a|an|in|with|wearing|is|follow|find|,)( ,)? like( ,)? (?={_LOOK}\b)", r"\1 "),
    (r"\b(the|a|an|in|with|wearing|follow|find|to)( ,)+ (?=\w)", r"\1 "),
    (r"\b([a-z]+( [a-z]+)?)( ,)*( \1\b(?!-))+", r"\1"),
    (r"^((,|so|well|now|and|then|like|just|robot|actually|sorry|right ,|listen|look ,) )+", ""),
    (r"( (,|robot(?<=, robot)|instead|then(?<=, then)))+$", ""),
    (r",( ,)+", ","),
)
_CORRECTION = re.compile(
    r"(?: ,)? (?:(?:no|wait|sorry|oops|actually)(?: ,)? )*"
    r"(?:no(?: ,)? wait|wait(?: ,)? no|i meant?|sorry|oops|or rather|(?:scratch|make) that"
    r"|(?<!is )(?<!are )actually|(?<=, )no(?= ,)|no(?= (?:the|an?|in|on|your) ))"
    r"(?: (?:,|no|sorry|actually|i meant?|make that|it is))* "
)
_KINDS = (
    words.COLOURS,
    words.CLOTHES | words.THINGS,
    words.PEOPLE,
    frozenset({"left", "right"}),
    frozenset({"nearest", "closest", "farthest", "furthest", "tallest", "shortest"}),
    words.NUMBERS.keys() | set(map(str, range(1000))),
    frozenset({"a", "an", "the", "your", "my"}),
    frozenset({"in", "with", "wearing"}),
    frozenset({"on", "to", "at", "behind", "in", "ahead"}),
)


def plain(line: str) -> str:
    """Give what the speaker would have written."""
    line = rewritten(mended(rewritten(line, (*_PAUSES, *_SHORTHAND))), _FILLERS)
    while match := _CORRECTION.search(line):
        line = " ".join(_corrected(line[: match.start()].split(), line[match.end() :].split()))
    return line.strip(", ")


def _corrected(said: list[str], repair: list[str]) -> list[str]:
    """Put a repair in the place of the last words that are of its kind."""
    if repair[0] in words.COMMANDS | {"never", "do", "not", "i"}:
        return repair
    pause = repair.index(",") if "," in repair else len(repair)
    core = [word for word in repair[:pause] if word not in ("the", "a", "an", "one")]
    if len(core) == 1 and (index := _last_like(core[0], said)) is not None:
        return [*said[:index], *core, *said[index + 1 :], *repair[pause + 1 :]]
    if re.match(rf"((?!(in|with|on|to|at) )\S+ ){{0,3}}{_PERSON}\b", " ".join(repair)):
        noun = next((word for word in said if word in words.PEOPLE), "one")
        orders = said[: said.index("the")] if "the" in said else []
        return [*orders, *(noun if word == "one" else word for word in repair)]
    start = _last_like(repair[0], said)
    if start is None:
        return [*said, *repair]
    while start and {repair[0], said[start - 1]} <= words.COLOURS:
        start -= 1
    return [*said[:start], *repair]


def _last_like(word: str, said: list[str]) -> int | None:
    alike = {word}.union(*(kind for kind in _KINDS if word in kind))
    return max((index for index, other in enumerate(said) if other in alike), default=None)
