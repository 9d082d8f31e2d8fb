"""Cuts a description into its head noun and the things that are said of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ormot_ros.language import verbs, words
from ormot_ros.language.patterns import Role
from ormot_ros.language.tokens import Token, article_for, begins_time_clause, word_at

_JOINTS = words.LINKS | words.RELATIVES | words.COPULAS | words.PLACERS | words.THEN
_JOINTS |= words.NEGATORS | {"or", "first", "initially", "can"}
_HAVING = words.LINKS | verbs.STATES | {"with"}


@dataclass(eq=False)
class Clause:
    """One thing said of a person, and the small words that lead up to it."""

    joint: list[Token] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    is_geometry: bool = False
    denied: bool = False

    def after(self, *texts: str) -> bool:
        """Tell whether any of some words leads up to the clause."""
        return any(token.text in texts for token in self.joint)

    @property
    def negated(self) -> bool:
        """Whether the clause is said not to hold."""
        negators = sum(token.text in words.NEGATORS for token in self.joint)
        return self.denied != (negators % 2 == 1)

    @property
    def first(self) -> str:
        """The first word."""
        return self.tokens[0].first


def cut(tokens: Sequence[Token]) -> tuple[list[Token], list[Clause]]:
    """Give the head, such as "the tall man", and the clauses in their order."""
    clauses: list[Clause] = []
    start = _fronted(tokens, clauses)
    stop = head_end(tokens, start)
    head = [token for token in tokens[start:stop] if not token.before_noun]
    clauses += [Clause([], [t], is_geometry=True) for t in tokens[start:stop] if t.before_noun]

    current: Clause | None = None
    # Once another person is named, what follows may be about them: "talking to a man on the left".
    another = False
    index, own = stop, len(clauses)
    while index < len(tokens):
        end = _joint_end(tokens, index)
        joint, token = list(tokens[index:end]), tokens[min(end, len(tokens) - 1)]
        clause = Clause(joint, [token])
        main_verb = bool(joint) and joint[0].text in ("is", "are")
        another &= not (is_ordered(clause) or main_verb)
        if end == len(tokens):
            if current and not all(t.text in words.LINKS | words.PLACERS for t in joint):
                current.tokens += joint
            elif clause.after(*words.NEGATORS):
                head += joint
            break
        clause.is_geometry = not another and _is_geometry(clause, current)
        if current is None or clause.is_geometry or (not another and _begins(clause, current)):
            clauses.append(clause)
            current = None if clause.is_geometry else clause
        else:
            current.tokens += [*joint, token]
        if current and token.text in words.PEOPLE and not _names_the_subject(current):
            another = True
        index = end + 1
    if clauses[own:] and _is_second_noun(clauses[own]):
        second = clauses.pop(own)
        head += [*second.joint, *second.tokens]
    return head, [_denial(clause) for clause in clauses]


def head_end(tokens: Sequence[Token], start: int = 0) -> int:
    """Find where the noun phrase that begins at `start` reaches the end of its noun."""
    fallback = None
    for index in range(start, len(tokens)):
        token, inner = tokens[index], index > start
        if token.text in words.PEOPLE:
            while word_at(tokens, index + 1) in words.PEOPLE | words.ANYONE | {"of", "the"} and (
                _noun_follows(tokens, index + 1)
            ):
                index += 1
            if token.text != "those" or not _noun_follows(tokens, index + 1):
                return index + 1
        elif not token.before_noun and (
            token.role
            or token.text in words.PREPOSITIONS | words.COPULAS | words.NEGATORS | {"who", "whose"}
            or (inner and token.text in ("that", "which", "a", "an"))
        ):
            return index if fallback is None else fallback
        elif fallback is None and verbs.is_verb(token.text) and not token.before_noun:
            previous = tokens[index - 1]
            if not inner or not (previous.before_noun or previous.text in words.DETERMINERS):
                fallback = index
    return len(tokens) if fallback is None else fallback


def is_ordered(clause: Clause) -> bool:
    """Tell whether a word of time leads up to a clause."""
    return clause.after(*words.THEN, "before", "after")


def _noun_follows(tokens: Sequence[Token], index: int) -> bool:
    for token in tokens[index : index + 3]:
        if token.text in words.PEOPLE | words.ANYONE - {"being"}:
            return True
        verb = verbs.is_verb(token.text) or token.role
        if token.text in _JOINTS | words.PREPOSITIONS or (verb and not token.before_noun):
            break
    return False


def _fronted(tokens: Sequence[Token], clauses: list[Clause]) -> int:
    """Take the place from the front of "on the left, there are men"."""
    index = 0
    while (end := _joint_end(tokens, index)) < len(tokens):
        token = tokens[end]
        if token.role is not Role.PLACE:
            plain = not Clause(list(tokens[index:end])).after("or", *words.NEGATORS, *words.THEN)
            return end if clauses and plain else index
        clauses.append(Clause(list(tokens[index:end]), [token], is_geometry=True))
        index = end + 1
    return index


def _joint_end(tokens: Sequence[Token], index: int) -> int:
    while index < len(tokens):
        word, following = tokens[index].text, tokens[index + 1 : index + 2]
        after = following[0] if following else Token("")
        helps = word in words.AUXILIARIES and (
            after.role is Role.MOTION or after.text in words.NEGATORS | {"been", "just", "already"}
        )
        times = begins_time_clause(tokens, index)
        if not (word in _JOINTS or helps or times) or (word, after.text) == ("not", "only"):
            break
        index += 1
    return index


def _is_geometry(clause: Clause, current: Clause | None) -> bool:
    """Tell whether a spotted phrase is said of the person, given the clause that it follows."""
    token, joined = clause.tokens[0], bool(clause.joint)
    has_left = token.text == "left" and joined and not clause.after(*words.COPULAS)
    if token.role is None or token.before_noun or has_left:
        return False
    if current is None:
        return token.role is not Role.PATH
    last = current.tokens[-1].text
    if last in words.UNFINISHED or clause.after("which"):
        return False
    if clause.after("that") and last in words.MOVERS:
        return False
    if token.role is Role.BARE_PLACE:
        return clause.after(*words.COPULAS) or token.text.endswith(("est", "nearby", "ahead"))
    if token.role is Role.MOTION:
        on_foot = token.first.startswith(("walk", "stand")) and last not in words.ANIMALS
        verb = token.first.endswith("ing") or current.first in verbs.STATES | words.PREPOSITIONS
        return joined or (verb and not _awaits_more(last) and (on_foot or last not in words.MOVERS))

    said = {verbs.LEMMAS.get(t.text, t.text) for t in current.tokens}
    aimed = said & words.AIMS and last not in words.LANDMARKS
    if token.role is Role.PATH:
        return bool(said & words.TRAVEL) and not aimed
    marked = last in words.MARKS and re.match(r"\w+ the (left|right)(?!.* of )", token.text)
    # Neither "cycling to the left" nor "a cup in one hand and a key in the left" is a place.
    course = said & words.TRAVEL and token.first.startswith("to")
    return joined or not (aimed or course or marked or ("hand" in said and token.first == "in"))


def _begins(clause: Clause, current: Clause) -> bool:
    """Tell whether words say a new thing, or carry the current clause on."""
    word, last = clause.first, current.tokens[-1].text
    if is_ordered(clause) or word == "without":
        return True
    if word == "no":
        return clause.after(*_HAVING)
    if word in ("a", "an") and clause.after("not") and not clause.after(*words.COPULAS):
        return current.first in _HAVING | {"in"}
    if clause.after("that", "which") and word not in verbs.LEMMAS:
        return False
    if clause.after("or") and len(current.tokens) == 1 and last.endswith("ing"):
        return False  # Both share the end of "sitting or lying on the floor".
    if clause.joint:
        stated = clause.after(*words.COPULAS) and current.first != "whose"
        return stated or clause.after("who", "nor") or _can_open(word)
    if _awaits_more(last) or (last in words.COLOURS and len(current.tokens) > 2):
        return False
    if word in words.PREPOSITIONS:
        return word in ("in", "with") and current.first in ("in", "with", "without", "no")
    inflected = word.endswith("s") or (verbs.is_past(word) and word != "left")
    deed = inflected and word in verbs.DEEDS and current.first in verbs.STATES | words.PREPOSITIONS
    return deed or word == "whose" or verbs.is_participle(word)


def _can_open(word: str) -> bool:
    return verbs.is_verb(word) or word in words.PREPOSITIONS


def _awaits_more(word: str) -> bool:
    """Tell whether a word cannot end a clause. "On" can, in "with a hat on"."""
    return word != "on" and (_can_open(word) or word in words.DETERMINERS | words.POSSESSIVES)


def _is_second_noun(clause: Clause) -> bool:
    """Tell whether a first clause is the rest of the head, as in "a man and his dog"."""
    joined = [token.text for token in clause.joint] in (["and"], ["or"])
    return joined and not (clause.is_geometry or _can_open(clause.first) or clause.first == "no")


def _names_the_subject(clause: Clause) -> bool:
    """Tell "who are women" and "worn by women" from "talking to women"."""
    if clause.first in ("worn", "held", "carried"):
        return word_at(clause.tokens, 1) == "by"
    return clause.after(*words.COPULAS) and head_end(clause.tokens) == len(clause.tokens)


def _denial(clause: Clause) -> Clause:
    """Turn "without a hat", "wearing no hat" and "whose hat is not red" into what they deny."""
    texts = [token.text for token in clause.tokens]
    tokens = clause.tokens
    if texts[0] in ("a", "an") and clause.after("not") and not clause.after(*words.COPULAS):
        return Clause(clause.joint, [Token("with"), *tokens])
    if texts[0] == "without" and texts[1:]:
        tokens = tokens[1:] if texts[1].endswith("ing") else [Token("with"), *tokens[1:]]
    elif texts[0] == "whose" and texts.count("not") == 1:
        tokens = [token for token in tokens if token.text != "not"]
    elif "no" in texts[:-1] and (texts[0] == "no" or (texts[0] in _HAVING and texts[1] == "no")):
        noun = tokens[texts.index("no") + 1 :]
        counted = not (noun[-1].text.endswith("s") or noun[-1].text in words.UNCOUNTED)
        article = [article_for(noun[0].text)] if counted else []
        tokens = [Token("with") if texts[0] == "no" else tokens[0], *article, *noun]
    else:
        return clause
    return Clause(clause.joint, tokens, denied=True)
