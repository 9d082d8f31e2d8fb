"""The phrases that geometry answers: a pattern for each, and what it means.

Patterns match words with verbs in their plain form, numbers as digits and hyphens as spaces.
"""

import math
from collections.abc import Callable
from enum import Enum, auto
from re import Match
from typing import NamedTuple

from ormot_ros.language import facts, words
from ormot_ros.language.conditions import All, Condition, Either, Ranked


class Kind(Enum):
    """Where in a sentence a phrase may stand."""

    PLACE = auto()
    """Anywhere that it is said of the person: "on the left"."""
    BARE_PLACE = auto()
    """Only straight after the person, or before the noun: "behind", "nearby", "nearest"."""
    MOTION = auto()
    """Where a verb may: "walking"."""
    PATH = auto()
    """After a verb of travel: "pushing a cart towards the robot"."""


class Phrase(NamedTuple):
    """One entry of the table."""

    kind: Kind
    pattern: str
    meaning: Condition | Callable[[Match[str]], Condition]


_ROBOT = r"(?:(?:the |our |this )?(?:robot|camera|viewer|observer)|us|me|you)"
_ROBOTS = r"(?:the (?:robot|camera|viewer)'?s|our|my|your|the)"
_IMAGE = r"(?:the )?(?:camera'?s )?(?:image|frame|picture|panorama|screen|video|view)"
_VIEW = rf"(?:{_IMAGE}|(?:the )?(?:\w+'s )?(?:scene|sight|shot|fov|field of (?:view|vision)))"
_SIDE = r"(left|right|port|starboard)(?: hand)?"
_EDGE = r"(?:edge|border|boundary|margin)"
_AN_EDGE = rf"(?:the )?(?:\w+'s )?{_SIDE}(?: (?:side|{_EDGE}))?(?: of {_VIEW})?"
_SEAM = rf"(?:the |an |one )?(?:\w+'s |image |panorama |stitching )?(?:seam|{_EDGE}s?)(?: of {_VIEW})?"
_AT = r"(?:on|to|at|in|towards?|near|along|over on|over to|off to)"
_BY = r"(?:from|at|on|off|through|via|into|past|over|to|by|of|across)"
_JUST = r"(?:(?:directly|straight|right|dead|exactly|immediately|just) )?"
_ABOUT = r"(?:about|around|roughly|approximately)"
_NUMBER = r"(\d+(?:\.\d+)?)"
_UNIT = r" ?(m|metres?|meters?|cm|centimetres?|centimeters?|ft|feet|foot|yards?)"
_OFF = rf"(?: away| distant)?(?: (?:of|from|to) {_ROBOT})?"
_AWAY = rf"(?: away(?: from {_ROBOT})?| from {_ROBOT})"
_HOW = r"(?: (?:slowly|quickly|fast|briskly|rapidly|straight|directly|right|back))?"
_GAIT = r"(?:walk|move|run|jog|stroll|wander|hurry|rush|sprint|travel)"
_SO = r"(?:(?:slowly|quickly|fast|briskly|rapidly) )?"
_GO = rf"(?:{_GAIT}|go|come|head|step){_HOW}"
_TOWARDS = rf"(?:towards?|up to|over to|closer to|nearer to|to|at) {_ROBOT}"
_OUT = rf"(?:disappear|vanish|exit|leave|left|{_GO} (?:out|off))(?: (?:of |from )?{_VIEW})?"
_IN = (
    rf"(?:re ?appears?|appear|emerge|re ?enter(?:s|ed|ing)?|enter|return|{_GO} (?:back|in|into))"
    rf"(?: again)?(?: (?:in |into |to )?{_VIEW})?"
)
_AND = r"(?: ,)?(?: (?:and|but|before|to|only to))?(?: then| later)?"
_BEARINGS = {"left": 90, "right": -90, "front": 0, "back": 180}
_NEAR_M, _BESIDE_M, _FAR_M = 3.0, 2.0, 6.0


def _side(match: Match[str]) -> str:
    return "left" if {"left", "port"} & set(match.groups()) else "right"


def _towards(name: str, wide_deg: float, match: Match[str]) -> Condition:
    label = {"front": "in front of the robot", "back": "behind the robot"}
    label |= {side: f"on the robot's {side}" for side in ("left", "right")}
    if match[0].startswith(("directly", "straight", "dead", "exactly")):
        return facts.sector(f"directly {label[name]}", _BEARINGS[name], 25)
    return facts.sector(label[name], _BEARINGS[name], wide_deg)


def _beside(match: Match[str]) -> Condition:
    return _towards(_side(match), 85, match)


def _corner(match: Match[str]) -> Condition:
    end, angle = ("front", 45) if "front" in match[0] or "ahead" in match[0] else ("back", 135)
    sign = 1 if _side(match) == "left" else -1
    return facts.sector(f"at the robot's {end} {_side(match)}", sign * angle, 40)


def _clock(match: Match[str]) -> Condition:
    return facts.sector(f"at {match[1]} o'clock", -30 * int(match[1]), 18)


def _clocks(match: Match[str]) -> Condition:
    first, last = int(match[1]), int(match[2])
    hours = math.remainder(last - first, 12)
    name = f"between {first} and {last} o'clock"
    return facts.sector(name, -30 * (first + hours / 2), 15 * abs(hours) + 5)


def _half(match: Match[str]) -> Condition:
    left, right = (-1, 0.5) if _side(match) == "left" else (0.5, 2)
    return facts.band(f"in the image's {_side(match)} half", left, right)


def _metres(match: Match[str]) -> list[float]:
    *numbers, unit = match.groups()
    return sorted(float(number) * words.METRES[unit[:3]] for number in numbers)


def _roughly(match: Match[str]) -> Condition:
    return facts.distance(0.75 * _metres(match)[0], 1.25 * _metres(match)[0])


def _course(match: Match[str]) -> Condition:
    return facts.heading(f"moving to the robot's {_side(match)}", _BEARINGS[_side(match)])


def _rank(match: Match[str]) -> Condition:
    count, word = match.groups()
    start = words.ORDINALS.get(count, 0)
    places = range(start, start + (int(count) if count and count.isdigit() else 1))
    name = f"the {count} " if count else "the "
    if "left" in word or "right" in word:
        side, sign = ("left", 3) if "left" in word else ("right", -3)
        return Ranked(f"{name}{side}most", lambda m: sign * m.column, places, All())
    end, sign = ("nearest", 1) if word in ("nearest", "closest") else ("farthest", -1)
    return Ranked(name + end, lambda m: sign * math.log(m.range_m), places, All())


def _fore(match: Match[str]) -> Condition:
    return _towards("front", 60, match)


def _aft(match: Match[str]) -> Condition:
    return _towards("back", 60, match)


_HOUR = r"(1[0-2]|[1-9])"
_OCLOCK = rf" ?o ?'? ?clock(?: (?:position|direction))?(?: (?:of|from|relative to) {_ROBOT})?"
_ENDS = r"(?:front|back|rear)"
_EXTREMES = r"(?:farthest|furthest) (?:to the |on the )?(?:left|right)|(?:left|right) ?most"
_SUPERLATIVE = rf"({_EXTREMES}|nearest|closest|farthest|furthest|most distant)"
_FORWARD = facts.heading("moving the way the robot faces", 0)
_PLACES = [
    (rf"{_JUST}{_AT} {_ROBOTS} (?:far )?{_SIDE}(?: side)?(?: of {_ROBOT})?", _beside),
    (rf"{_JUST}{_SIDE} of {_ROBOT}", _beside),
    (rf"in {_VIEW}", All()),
    (
        rf"{_AT} (?:either side|{_ROBOTS} (?:left (?:or|and) (?:the )?right|right or left))",
        Either(facts.sector("on the robot's left", 90, 85), facts.sector("on its right", -90, 85)),
    ),
    (rf"{_JUST}(?:in front of|ahead of|(?:at|to|in) the front of) {_ROBOT}", _fore),
    (rf"{_JUST}(?:behind|(?:at|to|in) (?:the )?(?:back|rear) of) {_ROBOT}", _aft),
    (rf"{_AT} {_ROBOTS} {_ENDS} {_SIDE}(?: side)?(?: of {_ROBOT})?", _corner),
    (rf"{_AT} {_ROBOTS} {_SIDE} {_ENDS}(?: of {_ROBOT})?", _corner),
    (rf"(?:{_AT} )?(?:{_ABOUT} )?(?:{_ROBOTS} )?{_HOUR}{_OCLOCK}", _clock),
    (rf"(?:between|from) {_HOUR}(?:{_OCLOCK})? (?:and|to) {_HOUR}{_OCLOCK}", _clocks),
    (rf"{_AT} the (?:\w+'s )?{_SIDE} {_EDGE}(?: of {_VIEW})?", lambda m: facts.edge(_side(m))),
    (rf"{_AT} {_SEAM}", Either(facts.edge("left"), facts.edge("right"))),
    (rf"{_AT} the {_SIDE}(?: side| half| part)? of {_VIEW}", _half),
    (
        rf"{_AT} the (?:middle|centre|center) of {_VIEW}",
        facts.band("in the image's middle", 1 / 3, 2 / 3),
    ),
    (
        rf"(?:within|(?:less|closer|nearer) than|under|at most|up to) (?:{_ABOUT} )?"
        rf"{_NUMBER}{_UNIT}{_OFF}",
        lambda m: facts.distance(-math.inf, *_metres(m)),
    ),
    (
        rf"(?:beyond|(?:more|farther|further)(?: away)? than|over|at least) {_NUMBER}{_UNIT}{_OFF}",
        lambda m: facts.distance(_metres(m)[0], math.inf),
    ),
    (
        rf"(?:between |from )?{_NUMBER} (?:and |to )?{_NUMBER}{_UNIT}{_OFF}",
        lambda m: facts.distance(*_metres(m)),
    ),
    (rf"(?:at )?(?:{_ABOUT} )?{_NUMBER}{_UNIT}{_AWAY}", _roughly),
    (rf"(?:near|near to|close to|around) {_ROBOT}", facts.distance(-math.inf, _NEAR_M)),
    (
        rf"{_JUST}(?:next to|beside|by|very (?:near|close to)) {_ROBOT}",
        facts.distance(-math.inf, _BESIDE_M),
    ),
    (rf"far{_AWAY}|in the (?:far )?distance", facts.distance(_FAR_M, math.inf)),
    (rf"(?:the )?(\d+|{'|'.join(words.ORDINALS)})? ?{_SUPERLATIVE}(?: away)? (?:to|from) {_ROBOT}", _rank),
]  # fmt: skip
_BARE_PLACES = [
    (rf"{_SIDE}(?: side)?", _beside),
    (rf"{_JUST}(?:ahead|in front|up ahead)", _fore),
    (rf"{_JUST}(?:behind|(?:at|to|in) the rear)", _aft),
    (rf"(?:at )?(?:{_ABOUT} )?{_NUMBER}{_UNIT}", _roughly),
    (r"near ?by|close by", facts.distance(-math.inf, _NEAR_M)),
    (r"distant|far ?away|far off", facts.distance(_FAR_M, math.inf)),
    (rf"(?:the )?(\d+|{'|'.join(words.ORDINALS)})? ?{_SUPERLATIVE}(?: away| {_ROBOT})?", _rank),
]
_MOTIONS = [
    (rf"{_GAIT}{_HOW}(?: around| about| along)?|in (?:motion|movement)|on the move", facts.MOVING),
    (r"stand(?: up| upright)?(?: still| motionless| in place| around)?", All(facts.STILL, facts.UPRIGHT)),
    (r"(?:(?:stay|remain|keep) )?(?:still|stationary|motionless|static|in place)", facts.STILL),
    (r"(?:stop|halt|pause)(?: walk| move| run)?|come to a (?:stop|halt)", facts.STOPPING),
    (rf"(?:start|begin)(?: to)? {_GAIT}", facts.STARTING),
    (
        rf"approach(?: {_ROBOT})?|oncoming|{_GO} {_TOWARDS}|(?:{_GO}|get) (?:closer|nearer)"
        rf"(?: to {_ROBOT})?|come this way",
        facts.APPROACHING,
    ),
    (
        rf"(?:recede|retreat|(?:{_GO}|get|backs?|backing)(?: farther| further)? away)"
        rf"(?: from {_ROBOT})?|(?:leave|left) {_ROBOT}",
        facts.RECEDING,
    ),
    (
        rf"(?:pass(?: by)?|{_GO} (?:past|by))(?: {_ROBOT})?|overtake {_ROBOT}",
        facts.PASSING,
    ),
    (rf"{_GO} (?:from (?:the )?(?:left|right) )?(?:(?:to|towards?) (?:{_ROBOTS} )?)?{_SIDE}(?:wards?| side)?", _course),
    (rf"{_GO} (?:to|towards?) the {_SIDE} (?:{_EDGE}(?: of {_VIEW})?|(?:side )?of {_VIEW})", lambda m: facts.ACROSS[_side(m)]),
    (rf"(?:{_GO}|circle) clockwise(?: a?round {_ROBOT})?", facts.ACROSS["right"]),
    (rf"(?:{_GO}|circle) (?:anti|counter) ?clockwise(?: a?round {_ROBOT})?", facts.ACROSS["left"]),
    (rf"{_GO} in the same direction as {_ROBOT}", _FORWARD),
    (rf"{_GO} in the opposite direction (?:to|of|from) {_ROBOT}", facts.heading("moving against the way the robot faces", 180)),
    (rf"follow {_ROBOT}", All(facts.sector("behind the robot", 180, 70), facts.APPROACHING)),
    (rf"(?:cross|{_GO} (?:across|over|through)|pass (?:across|over|through)) {_SEAM}|wrap(?:s|ped|ping)? a?round(?: {_VIEW})?", facts.CROSSING),
    (rf"{_OUT} {_BY} {_AN_EDGE}{_AND} {_IN}(?: {_BY} (?:the )?(?:left|right|other|opposite)(?: hand)?(?: (?:side|one|{_EDGE}))?(?: of {_VIEW})?)?", lambda m: facts.CROSSING_FROM[_side(m)]),
    (rf"{_OUT} {_BY} 1 (?:side|{_EDGE})(?: of {_VIEW})?{_AND} {_IN} {_BY} the (?:other|opposite)(?: (?:side|{_EDGE}))?", facts.CROSSING),
    (rf"cross(?: {_SEAM})? from the {_SIDE} {_EDGE} to the (?:left|right)(?: {_EDGE})?", lambda m: facts.CROSSING_FROM[_side(m)]),
    (rf"{_OUT}(?: {_BY})? {_AN_EDGE}|cross the (left|right) {_EDGE}(?: of {_VIEW})?", lambda m: facts.going_out(_side(m))),
    (rf"{_IN} {_BY} {_AN_EDGE}", lambda m: facts.coming_in(_side(m))),
    (rf"{_OUT}{_AND} (?:re ?appear|return|come back|re ?enter(?:s|ed|ing)?)(?: (?:in |into |to )?{_VIEW})?|reappear|(?:return to|come back into|re ?enter(?:s|ed|ing)?) {_VIEW}", facts.RETURNING),
    (rf"(?:enter|appear in|{_GO} into) {_VIEW}|enter|appear|arrive|{_GO} in", facts.ENTERING),
    (rf"(?:leave|left|exit|(?:disappear|vanish) from|{_GO} out of) {_VIEW}|leave|exit|disappear|{_GO} (?:out|off)", facts.LEAVING),
]  # fmt: skip
_PATHS = [
    (rf"(?:towards?|up to) {_ROBOT}", facts.APPROACHING),
    (rf"away from {_ROBOT}", facts.RECEDING),
    (rf"past {_ROBOT}", facts.PASSING),
]

PHRASES = [
    Phrase(kind, f"{_SO}(?:{pattern})" if kind is Kind.MOTION else pattern, meaning)
    for kind, table in zip(Kind, (_PLACES, _BARE_PLACES, _MOTIONS, _PATHS), strict=True)
    for pattern, meaning in table
]
MANNERS = {
    **dict.fromkeys(("walk", "stroll", "wander"), facts.WALKING),
    **dict.fromkeys(("run", "jog", "sprint"), facts.RUNNING),
    **dict.fromkeys(("hurry", "rush", "quickly", "fast", "briskly", "rapidly"), facts.FAST),
    "slowly": facts.SLOW,
}
"""Words within a phrase of motion that say how fast it is."""
