"""Cuts a description into its head noun and the things that are said of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ormot_ros.language import verbs, words
from ormot_ros.language.phrases import Kind
from ormot_ros.language.tokens import Token, word_at

_JOINTS = words.LINKS | words.RELATIVES | words.COPULAS | words.PLACERS | words.THEN
_JOINTS |= words.NEGATORS | {"or", "first", "initially", "can", "(", ")"}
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
    index = stop
    while index < len(tokens):
        end = _joint_end(tokens, index)
        joint, token = list(tokens[index:end]), tokens[min(end, len(tokens) - 1)]
        clause = Clause(joint, [token])
        another &= not is_ordered(clause)
        if end == len(tokens):
            if current and not all(t.text in words.LINKS | words.PLACERS for t in joint):
                current.tokens += joint
            elif clause.after(*words.NEGATORS):
                head += joint
            break
        clause.is_geometry = not another and _is_geometry(clause, current, tokens[:index])
        if current is None or clause.is_geometry or (not another and _begins(clause, current)):
            clauses.append(clause)
            current = None if clause.is_geometry else clause
        else:
            current.tokens += [*joint, token]
        if current and token.text in words.PEOPLE and not _names_the_subject(current):
            another = True
        index = end + 1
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
            token.kind
            or token.text in words.PREPOSITIONS | words.COPULAS | words.NEGATORS | {"who", "whose"}
            or (inner and token.text in ("that", "which", "a", "an"))
        ):
            return index if fallback is None else fallback
        elif fallback is None and _is_verb(token.text) and not token.before_noun:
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
        verb = _is_verb(token.text) or token.kind
        if token.text in _JOINTS | words.PREPOSITIONS or (verb and not token.before_noun):
            break
    return False


def _fronted(tokens: Sequence[Token], clauses: list[Clause]) -> int:
    """Take the place from the front of "on the left, there are men"."""
    index = 0
    while (end := _joint_end(tokens, index)) < len(tokens):
        token = tokens[end]
        if token.kind is not Kind.PLACE:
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
            after.kind is Kind.MOTION or after.text in words.NEGATORS | {"been", "just", "already"}
        )
        times = word in ("before", "after") and (
            after.first.endswith("ing") or after.text in ("they", "he", "she", "that")
        )
        if not (word in _JOINTS or helps or times) or (word, after.text) == ("not", "only"):
            break
        index += 1
    return index


def _is_verb(word: str) -> bool:
    return verbs.is_participle(word) or (word in verbs.LEMMAS and word not in words.NOT_PARTICIPLES)


def _is_geometry(clause: Clause, current: Clause | None, before: Sequence[Token]) -> bool:
    token, joined = clause.tokens[0], bool(clause.joint)
    if token.kind is None or token.before_noun:
        return False
    if current is None:
        return token.kind is not Kind.PATH
    said = {verbs.LEMMAS.get(t.text, t.text) for t in current.tokens}
    last = before[-1].text
    if clause.after("which") or (clause.after("that") and last in words.MOVERS):
        return False
    if token.kind is Kind.MOTION:
        noun = last in words.MOVERS | words.DETERMINERS | words.PREPOSITIONS - {"on"}
        verb = token.first.endswith("ing") or current.first in verbs.STATES | words.PREPOSITIONS
        return joined or (verb and not noun and not _is_verb(last))
    if token.kind is Kind.BARE_PLACE:
        return clause.after(*words.COPULAS) or token.text.endswith(("est", "nearby", "ahead"))
    if said & (words.AIMS | words.AIMED) and not joined:
        return False
    if token.kind is Kind.PATH:
        return bool(said & words.TRAVEL)
    # "Cycling to the left" is a course, and not a place.
    return joined or not (said & words.TRAVEL and token.first.startswith("to"))


def _begins(clause: Clause, current: Clause) -> bool:
    word, last = clause.first, current.tokens[-1].text
    if is_ordered(clause) or word == "without":
        return True
    if word == "no":
        return clause.after(*_HAVING)
    if clause.after("that", "which") and word not in verbs.LEMMAS:
        return False
    if clause.after("or") and len(current.tokens) == 1:
        return False
    if clause.joint:
        return _is_verb(word) or word in words.PREPOSITIONS or clause.after("who", "nor") or (
            clause.after(*words.COPULAS) and current.first != "whose"
        )
    if last in words.DETERMINERS | words.PREPOSITIONS - {"on"} or _is_verb(last):
        return False
    if word in words.PREPOSITIONS:
        return word in ("in", "with") and current.first in ("in", "with", "without", "no")
    finite = word in verbs.DEEDS and current.first in verbs.STATES | words.PREPOSITIONS
    adjective = last in words.COLOURS and len(current.tokens) > 2
    inflected = word.endswith("s") or verbs.is_past(word)
    return not adjective and (word == "whose" or verbs.is_participle(word) or (finite and inflected))


def _names_the_subject(clause: Clause) -> bool:
    """Tell "who are women" and "worn by women" from "talking to women"."""
    if clause.first in ("worn", "held", "carried"):
        return word_at(clause.tokens, 1) == "by"
    return clause.after(*words.COPULAS) and head_end(clause.tokens) == len(clause.tokens)


def _denial(clause: Clause) -> Clause:
    """Turn "without a hat", "wearing no hat" and "whose hat is not red" into what they deny."""
    texts = [token.text for token in clause.tokens]
    tokens = clause.tokens
    if texts[0] == "without" and texts[1:]:
        tokens = tokens[1:] if texts[1].endswith("ing") else [Token("with"), *tokens[1:]]
    elif texts[0] == "whose" and texts.count("not") == 1:
        tokens = [token for token in tokens if token.text != "not"]
    elif "no" in texts[:-1] and (texts[0] == "no" or (texts[0] in _HAVING and texts[1] == "no")):
        noun = tokens[texts.index("no") + 1 :]
        counted = not (noun[-1].text.endswith("s") or noun[-1].text in words.UNCOUNTED)
        article = [Token("an" if noun[0].text[0] in "aeiou" else "a")] if counted else []
        tokens = [Token("with") if texts[0] == "no" else tokens[0], *article, *noun]
    else:
        return clause
    return Clause(clause.joint, tokens, denied=True)
