"""The phrases that say where someone is, and what each means."""

import math
import re
from re import Match

from ormot_ros.language import facts, ranks, words
from ormot_ros.language.conditions import All, Condition, Either
from ormot_ros.language.patterns import Meaning, side_of
from ormot_ros.language.ranks import Ranked

_SECTORS = {
    "left": ("on the robot's left", 90, 85),
    "right": ("on the robot's right", -90, 85),
    "front": ("in front of the robot", 0, 60),
    "back": ("behind the robot", 180, 60),
}
_SCALES = {
    "left": ranks.LEFTMOST,
    "right": ranks.RIGHTMOST,
    "near|close": ranks.NEAREST,
    "tall": ranks.TALLEST,
    "short|small": ranks.SHORTEST,
    "far|fur|distant": ranks.FARTHEST,
}
_MIDDLE = Ranked(ranks.LEFTMOST, None)
IMAGE_MIDDLE = facts.band("in the image's middle", 1 / 3, 2 / 3)
_EXACTLY_DEG = 25
_BESIDE = facts.distance(-math.inf, 2)
_NEAR = facts.distance(-math.inf, 3)
_FAR = facts.distance(6, math.inf)


def clock(hour: str) -> Condition:
    """Give a clock position. Each overlaps its neighbours a little, as people are not exact."""
    return facts.sector(f"at {hour} o'clock", -30 * int(hour), 18)


def _sector(key: str, match: Match[str]) -> Condition:
    name, middle_deg, reach_deg = _SECTORS[key]
    if match[0].startswith(("directly", "straight", "dead", "exactly")):
        return facts.sector(f"directly {name}", middle_deg, _EXACTLY_DEG)
    return facts.sector(name, middle_deg, reach_deg)


def _side(match: Match[str]) -> Condition:
    return _sector(side_of(match), match)


def _front(match: Match[str]) -> Condition:
    return _sector("front", match)


def _back(match: Match[str]) -> Condition:
    return _sector("back", match)


def _corner(match: Match[str]) -> Condition:
    end, angle_deg = ("front", 45) if "front" in match[0] else ("back", 135)
    side = side_of(match)
    return facts.sector(f"at the robot's {end} {side}", angle_deg * (1 - 2 * (side != "left")), 40)


def _clocks(match: Match[str]) -> Condition:
    first, last = map(int, match.groups())
    hours = (last - first) % 12
    hours -= 12 * (hours > 6)
    name = f"between {first} and {last} o'clock"
    return facts.sector(name, -30 * (first + hours / 2), 15 * abs(hours) + 3)


def _half(match: Match[str]) -> Condition:
    left, right = (-1, 0.5) if side_of(match) == "left" else (0.5, 2)
    return facts.band(f"in the image's {side_of(match)} half", left, right)


def _metres(match: Match[str]) -> list[float]:
    *numbers, unit = match.groups()
    return sorted(float(number) * words.METRES[unit[:3]] for number in numbers)


def _within(match: Match[str]) -> Condition:
    return facts.distance(-math.inf, _metres(match)[0])


def _beyond(match: Match[str]) -> Condition:
    return facts.distance(_metres(match)[0], math.inf)


def _roughly(match: Match[str]) -> Condition:
    return facts.distance(0.75 * _metres(match)[0], 1.25 * _metres(match)[0])


def _rank(match: Match[str]) -> Condition:
    place, word = match[1] or "1", match[2]
    start = words.ORDINALS.get(place, 0)
    places = range(int(place)) if place.isdigit() else range(start, start + 1)
    scale = next(scale for name, scale in _SCALES.items() if re.search(name, word))
    return Ranked(scale, places)


PLACES: dict[str, Meaning] = {
    "<just><at> <robot's> (far )?<side>( (hand )?side)?( of <robot>)?": _side,
    "<just><side> of <robot>": _side,
    "<at> (either side|<robot's> (left (or|and) (the )?right|right or left))": Either(
        facts.sector(*_SECTORS["left"]), facts.sector(*_SECTORS["right"])
    ),
    "<just>(in front of|ahead of|(at|to|in) the front of) <robot>": _front,
    "<just>(behind|(at|to|in) (the )?(back|rear) of) <robot>": _back,
    "<at> <robot's> (front|back|rear) <side>( side)?( of <robot>)?": _corner,
    "<at> <robot's> <side> (front|back|rear)( of <robot>)?": _corner,
    "<at> <about>(<robot's> )?<hour><o'clock>": lambda match: clock(match[1]),
    "between <hour>(<o'clock>)? and <hour><o'clock>": _clocks,
    r"<at> the (\w+'s )?<side> (hand )?<edge>( of <view>)?": lambda m: facts.edge(side_of(m)),
    "<at> <seam>": Either(facts.edge("left"), facts.edge("right")),
    "<at> the <side>( (hand )?side| half| part)? of <view>": _half,
    "<at> the (middle|centre|center) of <view>": IMAGE_MIDDLE,
    "<just>(in|at) the (middle|centre|center)( of the (group|row))?": _MIDDLE,
    "(the )?<place> from <robot's> <side>": _rank,
    "(within|(closer|nearer) than) <about><length><off>": _within,
    "(less than|no more than|under|at most|up to) <length><away>": _within,
    "(beyond|(farther|further)( away)? than) <length><off>": _beyond,
    "(more than|over|at least) <length><away>": _beyond,
    "(between |from )?<number> (and |to )?<length><away>": lambda m: facts.distance(*_metres(m)),
    "(at )?<about><length><away>": _roughly,
    "(near|near to|close to|around) <robot>": _NEAR,
    "<just>(next to|beside|by|very (near|close to)) <robot>": _BESIDE,
    "far<away>|in the (far )?distance": _FAR,
    "(the )?(<place> )?<extreme>( away)? (to|from) <robot>": _rank,
}
BARE_PLACES: dict[str, Meaning] = {
    "(from <robot's> )?<side>( (hand )?side)?": _side,
    "<just>(ahead|in front|up ahead)|from (the front|ahead)": _front,
    "<just>(behind|(at|to|in) the rear)|from (behind( <robot>)?|the rear)": _back,
    "(from )?(<robot's> )?<hour><o'clock>": lambda match: clock(match[1]),
    "(at )?<about><length>": _roughly,
    "in <view>": All(),
    "middle|central": _MIDDLE,
    "near ?by|close by": _NEAR,
    "distant|far ?away|far off": _FAR,
    "(the )?(<place> )?<extreme>( away| <robot>)?": _rank,
}
