"""Parts what the robot is to do from whom it is to do it to.

In "turn left and stay behind the man in black until he stops", only "the man in black" is about
a person. A sentence that begins by describing someone has no such part, and stays as it is.
"""

import re
from dataclasses import dataclass

from ormot_ros.language import verbs, words
from ormot_ros.language.patterns import Role
from ormot_ros.language.spotting import spot
from ormot_ros.language.tokens import rewritten, split

_COMMAND = words.any_word(words.COMMANDS)
_SEEK = re.compile(
    rf"\b(?:{words.any_word(words.SEEKING)}(?:ing)?|(?:look|search)(?:ing)? for|where (?:is|are)"
    r"|(?:go|come|run|get) after|(?:lock|focus) (?:on to|onto|on)|switch to|keep an eye on)"
    r"(?: me(?= (?:the|an?|some\w+|any\w+|all|every\w+|people)\b))?(?: |$)"
)
_COURTESIES = (
    (r"\b(why do not you|why not|(can'?t|won'?t|can|could|would|will) you( mind)?)( just)? ", ""),
    (r"\b(i (want|need|would like)|i'd like) you to ", ""),
    (r"\byou (can|should|may|must|need to) (?!not|never)(now )?", ""),
    (
        r"\b(do not|never|(try )?not to) (lose( sight of| track of)?|stop (following|tracking))\b",
        "follow",
    ),
    (r"\b(?:do not|never) let (.+) (out of .*|get away|go)$", r"follow \1"),
    (r"^every(one|body)( ,)? (?=(stop|halt|freeze|wait)$)", ""),
    (r"^(go ahead and|try (to|and)|let'?s(?! go$)|just|now) ", ""),
)
_DENIAL = re.compile(
    r"\b(do not|never|no (more|longer|need)|nobody|not to|enough|done|finished|quit|cease"
    r"|cancel|abort|ignore|avoid|forget|unfollow|untrack|release|drop(?! (this|it|off))|give up"
    r"|let go|away from|back off|(should|must|need) ?n[o']t|stop \w+ing|(stop|leave|lose|let)$)\b"
)
_NEXT_ORDER = re.compile(
    rf" (?:(?:,|and|then|but|so|now|just) )+(?=(?:{_COMMAND}|do not|never)\b(?!-))"
    r"| (?:(?:,|and|but) )*(?=(?:i (?:am|have)|(?<=, )(?:s?he|they) (?:is|are|has|have))\b)"
    r"| (?<!until )(?<!if )(?<!when )(?<!while )(?<!as )(?<!unless )(?=s?he (?:is|has) )"
)
_TAIL = re.compile(
    r" (?:, )?(?:until|till|unless|if|when(?:ever)?|wherever|because|so|as (?:long|soon) as"
    r"|no matter|while (?:you|i|s?he|they|keeping|staying)"
    r"|without (?:losing|hitting|bumping|getting)"
    r"|(?:and )?(?:keeping|staying|maintaining)|for (?:\S+ ){0,3}(?:seconds?|minutes?|while|bit)"
    r"|(?:at|from|with) an? (?:\S+ ){0,2}(?:distance|gap|pace)|from behind|closely|carefully"
    r"|(?:but )?not too \w+|in (?:view|sight|frame)$"
    r"|everywhere|(?:around|back|out|home|outside|upstairs)$|that i|about (?:the|it)"
    rf"|to (?:{words.any_word(words.COMMANDS - words.ALSO_NOUNS)})"
    r")\b.*"
)
_ERRAND = re.compile(
    r"(an?|the|this|my|some|hello)\b"
    r"|(to|into|through|out of) (?!(\w+ )?(far )?(left|right|front|rear|back))"
)
_MANNER = re.compile(r"slowly|quickly|fast|at (about )?\S+ ?(m|met\w+|feet)( behind)?")
_NOUNS = (words.PEOPLE | words.ANYONE) - {"him", "them", "being", "those"}
_NAMED = _NOUNS | words.THINGS | words.COLOURS | {"me", "him", "her", "them"}
_OPENERS = words.DETERMINERS | words.POSSESSIVES | {"my", "your", "our", "another"}
_OUTSIDE = words.PREPOSITIONS | words.COMMANDS | words.LINKS | words.COPULAS | words.RELATIVES
_OUTSIDE |= {"me", "you", "for", "after", "of", "following", "tracking", "want", "need", "about"}
_OUTSIDE |= {"if", "when", "once", "many", "can", "no", "not", "i"}


@dataclass(frozen=True)
class Order:
    """One order: the robot's own words in `action`, and the words for the person in `target`."""

    action: str
    target: str

    @property
    def text(self) -> str:
        """All of the words."""
        return f"{self.action} {self.target}".strip()

    @property
    def denied(self) -> bool:
        """Whether the robot is told to leave the target be."""
        return bool(_DENIAL.search(self.action)) or self.target in words.NOBODY | {"nothing"}

    @property
    def seeks(self) -> bool:
        """Whether the order is to find or follow, and so must be about a person."""
        return bool(_SEEK.search(self.action)) and not self.action.startswith(("you're", "you are"))


def orders(line: str) -> list[Order]:
    """Cut a line into its orders. A plain description is one order with no action."""
    line = rewritten(line, _COURTESIES)
    parts, start = [], 0
    for match in _NEXT_ORDER.finditer(line):
        if _ends_order(line[start : match.start()], match[0], line[match.end() :]):
            parts.append(line[start : match.start()])
            start = match.end()
    return [_order(part) for part in (*parts, line[start:])]


def _ends_order(said: str, joint: str, rest: str) -> bool:
    """Tell the robot's next verb from the next in "people who wave and then go out"."""
    if rest.startswith("i "):
        return not re.search(rf"\b({words.any_word(_NOUNS)}|that|who|while|until)$", said)
    if re.match(rf"{_COMMAND} (\w+ )?(him|her|them)\b|s?he |they |never mind", rest):
        return True
    if _is_place(said):
        return False
    if re.search(r"\b(who|that) (?!is|has|was)\w+(?<!s)(?<!ed)\b", said):
        return False
    return not _describes(said.split()) or "," in joint


def _order(part: str) -> Order:
    said = part.split()
    fronted = re.match(rf"(.+?) (?:, )?((?:{_COMMAND}|(?:one|we|\w+ers) can|features) .+)", part)
    if fronted and _is_place(fronted[1]):
        order = _order(re.sub(r"^(\w+ can \w+|features)", "find", fronted[2]))
        return Order(order.action, f"{fronted[1]} , {order.target}")
    start = _person_start(said)
    if _describes(said) and not _introduces(said[: start or 0]):
        return Order("", part)
    if seek := _SEEK.search(part):
        after = len(part[: seek.end()].split())
        if start is None or (after < start and said[after] in _OPENERS | {"me"}):
            start = after
    elif start is None:
        first = "".join(said[:1])
        is_order = first in words.COMMANDS or first in verbs.LEMMAS or _DENIAL.search(part)
        opening = (index for index in range(len(said)) if _opens_target(said, index))
        start = next(opening, len(said) if is_order else 0)
    return Order(" ".join(said[:start]), _without_tail(said[:start], said[start:]))


def _is_place(said: str) -> bool:
    """Tell whether words are a place alone, as at the start of "on your left, find a man"."""
    tokens = spot(split(said))
    return len(tokens) == 1 and tokens[0].role is Role.PLACE


def _introduces(before: list[str]) -> bool:
    """Tell whether what stands before the person is like "the target is" or "your job is"."""
    if not before or any(word in _NAMED for word in before):
        return False
    is_stated = re.fullmatch(r"(the|your|my|our) (\w+ ){1,2}(is|are)", " ".join(before))
    return bool(is_stated or _SEEK.search(" ".join(before)))


def _opens_target(said: list[str], index: int) -> bool:
    word = said[index]
    if word in ("me", "us", "him", "her", "them", "id", "number") or word.startswith("#"):
        return True
    is_pronoun = "".join(said[index + 1 : index + 2]) in words.PREPOSITIONS
    return index > 0 and word in _OPENERS and not is_pronoun


def _describes(said: list[str]) -> bool:
    """Tell whether words begin with the person, their looks or their place."""
    first, second = [*said, "", ""][:2]
    if first in ("this", "that", "these", "those") and second in words.COPULAS:
        return False
    if first in words.COMMANDS or first in ("following", "tracking", "looking", "searching"):
        return first in words.ALSO_NOUNS and second in words.THINGS
    if first == "not" or (first in ("after", "before") and second.endswith("ing")):
        return True
    opens = first in _OPENERS | words.PREPOSITIONS | words.EXCEPTIONS | words.PLACERS
    opens |= first in ("either", "who", "which") or second in words.CLOTHES
    return opens or verbs.is_participle(first) or first in _NAMED or _person_start(said) == 0


def _person_start(said: list[str]) -> int | None:
    """Find where the first noun phrase about a person begins."""
    for index in (index for index, word in enumerate(said) if word in _NOUNS):
        start = index
        while start and said[start] not in _OPENERS and _is_inside(said, start - 1):
            start -= 1
        while start and said[start - 1] in ("all", "both"):
            start -= 1
        if said[index] != "one" or said[start] in _OPENERS:
            return start
    return None


def _is_inside(said: list[str], index: int) -> bool:
    word, before = said[index], said[index - 1] if index else ""
    if word in (",", "and", "or"):
        return before in words.COLOURS | words.TRAITS
    return word not in _OUTSIDE


def _without_tail(action: list[str], target: list[str]) -> str:
    """Drop how, where to and for how long the robot is to act."""
    target = _TAIL.sub("", " ".join(target)).split()
    for index in range(1, len(target)):
        rest = " ".join(target[index:])
        doing = any(word.endswith("ing") and word != "wearing" for word in target[2:index])
        if doing or target[index - 1] not in _NAMED or "who" in target[:index]:
            continue
        if _ERRAND.match(rest) or (_MANNER.fullmatch(rest) and "find" not in action):
            return " ".join(target[:index])
    return " ".join(target)
