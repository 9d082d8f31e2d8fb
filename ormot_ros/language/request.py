"""Works out whom a request is about, from all that was said."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from ormot_ros.errors import OrmotError
from ormot_ros.language import reference, speech, targets, words
from ormot_ros.language.orders import Order, orders
from ormot_ros.language.query import Previous

_REMARK = re.compile(r"(s?he|they) (is|are|has|have)\b ?(.*)")
_PRONOUNS = {"he": "the man", "she": "the woman", "they": "the person"}
_CALLING_OFF = re.compile(r"(never mind|cancel|abort|forget|stop)( (it|that))?")
_HALTING = re.compile(r"(stop|halt|freeze|wait|stay|stand|hold|pause)\b")
_NO_PERSON = f"no person is described; {targets.EXAMPLE}"


@dataclass(frozen=True)
class Request:
    """The words that describe the person, which are None for nobody, and a `note` for the user."""

    target: str | None
    note: str = ""
    person_id: int | None = None
    previous: Previous | None = None
    is_speaker: bool = False


def understand(line: str, capitalised: Collection[str]) -> Request:
    """Find the person in a line with its quotes hidden. Capitals help to tell a name."""
    line, rejects = reference.without_rejection(speech.plain(line))
    given = orders(line)
    wanted = [order for order in given if not order.denied]
    if _CALLING_OFF.fullmatch(given[-1].text):
        wanted = wanted if len(given) > 1 and given[-1].action == "stop" else []
    if not wanted:
        return Request(None)
    if request := _about_someone(wanted, capitalised, rejects=rejects):
        return request
    for order in wanted:
        if order.target not in ("it", "this", "that") or order.seeks or not order.action:
            targets.refuse_impossible(order.target)
        _refuse_unknown(order, capitalised)
    is_stop = len(wanted) < len(given) or _HALTING.match(given[0].action)
    return Request(None, "" if is_stop else _NO_PERSON)


def _about_someone(
    wanted: list[Order], capitalised: Collection[str], *, rejects: bool
) -> Request | None:
    for order in wanted:
        if (person_id := reference.id_in(order)) is not None:
            return Request("", person_id=person_id)
        if other := reference.other_in(order):
            return Request(targets.reworded(other), previous="other")
    own = {order: said for order in wanted if (said := reference.speaker_in(order)) is not None}
    same = [order for order in wanted if reference.is_same(order)]
    rest = [order for order in wanted if order not in own and order not in same]
    if target := _described(rest, capitalised):
        # "Not him, the one in a hat" leans on the earlier sentence for who that is.
        leans = rejects and re.match(r"the (\S+ )?one\b", target)
        return Request(target, previous="other" if leans else None)
    if own:
        return Request(_joined([said for said in own.values() if said]), is_speaker=True)
    if rejects or same:
        return Request("", previous="other" if rejects else "same")
    return None


def _joined(statements: list[str]) -> str:
    """Make one description of all that the speaker says they are."""
    head = next((said for said in statements if re.match("(the|an?) ", said)), "the person")
    more = " and ".join(f"who is {said}" for said in statements if said != head)
    return targets.reworded(f"{head} {more}")


def _described(wanted: list[Order], capitalised: Collection[str]) -> str:
    """Give the first person whom the robot is to seek, with what is then said about them."""
    said = [_REMARK.fullmatch(order.text) for order in wanted]
    remarks = [remark for remark in said if remark]
    rest = [order for order, remark in zip(wanted, said, strict=True) if not remark]
    more = " and ".join(f"who {remark[2]} {remark[3]}" for remark in remarks)
    for order in sorted(rest, key=lambda order: not order.seeks):
        target = _without_name(order, capitalised)
        if _is_person(order, target):
            target = f"{target} {more}".strip()
            targets.refuse_impossible(target)
            return targets.reworded(target)
    return targets.reworded(f"{_PRONOUNS[remarks[0][1]]} {more}") if remarks else ""


def _is_person(order: Order, target: str) -> bool:
    # "Hold on, man" is said to the robot, and "go to the left" is about no one.
    if order.action and not order.seeks:
        named = set(target.split()) & (words.PEOPLE | words.ANYONE | words.CLOTHES)
        if target in ("man", "dude", "guys", "folks", "all folks", "boy", "everyone"):
            return False
        if not named and re.search(r"\b(left|right|front|back|\w+est)$", target):
            return False
    return targets.describes_person(targets.reworded(target))


def _without_name(order: Order, capitalised: Collection[str]) -> str:
    """Make "Sarah in the red coat" a person in a red coat."""
    name = re.match(r"((?:\w+ ){1,2}?)(?:, )?(?=(in|with|wearing|who|on|the) )", order.target)
    if not name or not (order.action or name[1].split()[0] in capitalised):
        return order.target
    if targets.is_grammar(name[1]):
        return order.target
    return ("" if name[2] == "the" else "the person ") + order.target[name.end() :]


def _refuse_unknown(order: Order, capitalised: Collection[str]) -> None:
    """Refuse to seek a name or a thing. Any other talk may be a way of saying stop."""
    said = order.text.split()
    names = [word for word in said[1:] if word in capitalised and not targets.is_grammar(word)]
    if order.seeks and order.target:
        if order.target.split()[0] in words.DETERMINERS | {"my", "your"}:
            raise OrmotError(
                f"only people can be tracked, and none is described; {targets.EXAMPLE}"
            )
        names.append(order.target)
    if names and not _CALLING_OFF.match(said[0]):
        raise OrmotError(f"the robot does not know people by name; {targets.EXAMPLE}")
