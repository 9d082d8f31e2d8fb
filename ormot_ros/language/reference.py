"""The ways to refer to one person without describing them: by id, as before, or as oneself."""

import re

from ormot_ros.errors import OrmotError
from ormot_ros.language import targets, words
from ormot_ros.language.orders import Order

_PERSON = words.any_word(words.PEOPLE - {"him", "them"} | {"one", "target"})
_LABEL = r"(?:person|id|track|target|man|woman|guy|number|no ,|with|#)"
_NUMBER = rf"\d{{1,9}}|{words.any_word(words.NUMBERS)}(?:[ -]{words.any_word(words.NUMBERS)})?"
_ID = re.compile(rf"(?:the )?((?:{_LABEL} ?(?:, )?)*)({_NUMBER})")
_ID_AND_MORE = re.compile(r"\b(person|id) (number |#)?\d+( (,|and|or|in|with|on) |$)")
_REJECTION = re.compile(
    r"^(?:(?:no|nope|wait|stop|,|(?:that|this|it) is|you (?:have|got|are following)"
    r"|you're following) )*"
    rf"(?:not (?:him|her|them|(?:that|this|the right) {_PERSON})|(?:the )?wrong (?:{_PERSON}))"
    r"(?: , | but |$| (?=the |follow |someone ))"
)
_OTHER = re.compile(
    r"(?:no )?(?:(?:(?:the |some )?other|another|(?:a )?different|(?:the )?next)"
    rf"(?P<kind>(?: (?!to )\S+){{0,2}}? {_PERSON}\b|$)|(?:some|any)(?:one|body) else)(?P<rest>.*)"
)
_BEFORE = r"(?:again|back|as before|from (?:before|earlier)|as last time|once more)"
_SAME = re.compile(
    rf"(?:him|her|them|(?:the |that )?(?:same|previous|last)(?: {_PERSON})?)(?: {_BEFORE})?"
    rf"|(?:the|that) {_PERSON} (?:{_BEFORE}|(?:that )?you (?:were|just) (?:follow|track|los)\w+.*)"
)
_CARRY_ON = re.compile(r"(keep|continue|resume|carry on|go on)( on)?( (following|tracking|going))?")
_SUMMONS = re.compile(
    r"(come|get)( on| along| back| over| right)* here|come( on| along)?|let'?s go"
)
_CALLS = re.compile(r"(over )?here|this way|(with|after) me|heel")
_ACCOMPANY = re.compile(r"\b(with|to|towards?|behind|after|by|beside|near|at|on|join|accompany)$")


def id_in(order: Order) -> int | None:
    """Give the id that an order names, as in "follow number seven"."""
    match = _ID.fullmatch(order.target)
    if not match and _ID_AND_MORE.search(order.target):
        raise OrmotError('an id stands alone; say for example "person 7"')
    if not match or not (match[1] or (order.seeks and match[2] != "one")):
        return None
    if match[2].isdigit():
        return int(match[2])
    return sum(words.NUMBERS[word] for word in re.split("[ -]", match[2]))


def without_rejection(line: str) -> tuple[str, bool]:
    """Take "not him" or "wrong person" from the start of a line, and tell whether it was there."""
    rest = line
    while match := _REJECTION.match(rest):
        rest = rest[match.end() :]
    return rest, rest != line


def other_in(order: Order) -> str | None:
    """Give what "the other guy in red" says of the person, or None if no other is asked for."""
    match = _OTHER.fullmatch(order.target) or _OTHER.fullmatch(order.text)
    if not match:
        return None
    return f"the{(match['kind'] or ' one').replace('target', 'one')}{match['rest']}"


def is_same(order: Order) -> bool:
    """Tell whether an order is about whoever was followed before."""
    return bool(_SAME.fullmatch(order.target) or _CARRY_ON.fullmatch(order.text))


def speaker_in(order: Order) -> str | None:
    """Give what an order says of the speaker, or None if it is not about them."""
    if _SUMMONS.fullmatch(order.text) or _CALLS.fullmatch(order.text.removeprefix("i am ")):
        return ""
    if own := re.fullmatch(r"i (am|have) (.+)", order.text):
        said = own[2] if own[1] == "am" else f"with {own[2]}"
        is_own = not order.seeks and targets.describes_person(targets.reworded(said))
        return said if is_own else None
    called = re.fullmatch(r"(?:me|us)\b(?: ,)? ?(.*)", order.target)
    if called and (order.seeks or not order.action or _ACCOMPANY.search(order.action)):
        return called[1] if targets.describes_person(called[1]) else ""
    return None
