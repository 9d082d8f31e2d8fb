"""How the phrases of place and motion are written down.

A pattern is a regular expression over words, with verbs in their plain form, numbers as digits and
hyphens as spaces. `<name>` stands for a term below. Only the terms in `_CAPTURED` make groups.
"""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import TypeAlias

from ormot_ros.language.conditions import Condition

Meaning: TypeAlias = Condition | Callable[[re.Match[str]], Condition]

_CAPTURED = {
    "side": "left|right|port|starboard",
    "hour": "1[0-2]|[1-9]",
    "number": r"\d+(\.\d+)?",
    "unit": "m|metres?|meters?|cm|centimetres?|centimeters?|ft|feet|foot|yards?",
    "place": r"[1-9]\d?|first|second|third|fourth|fifth|1st|2nd|3rd|4th|5th",
    "extreme": "(farthest|furthest) (to the |on the )?(left|right)|(left|right) ?most"
    "|nearest|closest|farthest|furthest|most distant|tallest|shortest|smallest",
}
_TERMS = {
    "robot": "(the |our |this )?(robot|camera|viewer|observer)|us|me|you",
    "robot's": "the (robot|camera|viewer)'?s|our|my|your|the",
    "view": r"(the )?(\w+'s |360 |360 degree |panoramic )?(image|frame|picture|panorama|screen"
    "|video|view|scene|sight|shot|fov|field of (view|vision))",
    "edge": "edge|border|boundary|margin",
    "part": "(hand )?(side|<edge>)",
    "seam": r"(the |an |1 )?(\w+'s |image |panorama |stitching )?(seam|<edge>s?)( of <view>)?",
    "an edge": r"(the )?(\w+'s )?<side>( <part>)?( of <view>)?",
    "other edge": "(the )?(left|right|other|opposite)( <part>| 1)?( of <view>)?",
    "at": "on|to|at|in|towards?|near|along|over on|over to|off to",
    "by": "from|at|on|off|through|via|into|past|over|to|by|of|across",
    "just": "((directly|straight|right|dead|exactly|immediately|just) )?",
    "about": "((about|around|roughly|approximately) )?",
    "o'clock": " ?o ?'? ?clock( position| direction)?( (of|from|relative to) <robot>)?",
    "length": "<number> ?<unit>",
    "off": "( away| distant)?( (of|from|to) <robot>)?",
    "away": " away( from <robot>)?| from <robot>",
    "pace": "slowly|quickly|fast|briskly|rapidly",
    "lead": "((keep|stay|remain|continue( to)?|gradually|suddenly|steadily|<pace>) )?",
    "gait": "walk|move|run|jog|stroll|wander|hurry|rush|sprint|travel",
    "go": "(<gait>|go|come|head|step)( <pace>| straight| directly| back)?",
    "re-enter": "re ?appear(s|ed|ing)?|re ?enter(s|ed|ing)?|return|come back",
    "go out": "(disappear|vanish|exit|leave|left|<go> (out|off))( (of |from )?<view>)?",
    "come in": "(<re-enter>|appear|emerge|enter|<go> (back|in|into))( again)?"
    "( (in |into |to )?<view>)?",
    "and": "( ,)?( (and|but|before|to|only to))?( then| later)?",
}


class Role(Enum):
    """Where in a sentence a phrase may stand."""

    PLACE = auto()
    """Anywhere that it is said of the person: "on the left"."""
    BARE_PLACE = auto()
    """Only straight after the person, or before the noun: "behind", "nearby", "nearest"."""
    MOTION = auto()
    """Where a verb may: "walking"."""
    PATH = auto()
    """After a verb of travel: "pushing a cart towards the robot"."""


def compiled(pattern: str) -> re.Pattern[str]:
    """Turn a pattern into a regular expression."""
    return re.compile(_expanded(pattern))


def side_of(match: re.Match[str]) -> str:
    """Give the `<side>` that a match names, as left or right."""
    return "left" if {"left", "port"} & set(match.groups()) else "right"


def _expanded(pattern: str) -> str:
    def term(match: re.Match[str]) -> str:
        if match[1] in _CAPTURED:
            return f"({_expanded(_CAPTURED[match[1]])})"
        return f"(?:{_expanded(_TERMS[match[1]])})"

    return re.sub("<(.+?)>", term, pattern.replace("(", "(?:"))
