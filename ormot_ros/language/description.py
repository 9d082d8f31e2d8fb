"""Reads one head noun and its clauses into a condition."""

from collections.abc import Sequence
from dataclasses import replace

from ormot_ros.language import facts, nouns, verbs, words
from ormot_ros.language.choices import look
from ormot_ros.language.clauses import Clause, cut, is_ordered
from ormot_ros.language.conditions import All, Condition, Not, Then, all_of, any_of
from ormot_ros.language.patterns import Role
from ormot_ros.language.places import IMAGE_MIDDLE
from ormot_ros.language.ranks import Ranked
from ormot_ros.language.tokens import Token, written

_COUNTS = {name: n for word, n in words.NUMBERS.items() if n > 1 for name in (word, str(n))}


def describe(tokens: Sequence[Token]) -> Condition:
    """Take out geometry, logic and order. With none of those, the words stay as they are."""
    head, clauses = cut(tokens)
    ranks = [c for c in clauses if c.is_geometry and isinstance(c.tokens[0].meaning, Ranked)]
    clauses, steps = _steps([clause for clause in clauses if clause not in ranks])
    plural = nouns.is_plural(head)
    # One person's picture cannot show "three people", so they are counted afterwards.
    counts = [token for token in head[:3] if token.text in _COUNTS and plural]
    special = (
        counts
        or ranks
        or steps
        or any(c.is_geometry or c.negated or c.after("or") for c in clauses)
    )
    # Whether "did not sit and then leave" denies one step or both is anyone's guess.
    if any(step[0].negated for step in steps) or any(rank.after("or") for rank in ranks):
        special = False
    if not special:
        silent = not any(map(nouns.has_content, [head, *(clause.tokens for clause in clauses)]))
        anyone = not tokens or any(token.text in words.ANYONE | {"all"} for token in head)
        return All() if silent and anyone and not steps else look(written(tokens))

    head = [token for token in head if token not in counts]

    parts = [_joined(head, clauses, timed=False)]
    if steps:
        parts.append(Then(*(_joined([], step, timed=True) for step in steps)))
    condition = all_of(parts)
    counted = range(_COUNTS[counts[0].text]) if counts else None
    for clause in ranks:
        rank = clause.tokens[0].meaning
        assert isinstance(rank, Ranked)
        if plural and rank.places is None:
            condition = all_of([condition, Not(IMAGE_MIDDLE) if clause.negated else IMAGE_MIDDLE])
            continue
        ranked = replace(rank, places=counted or rank.places, among=condition)
        condition = all_of([condition, Not(ranked)]) if clause.negated else ranked
        counted = None
    return Ranked(None, counted, condition) if counted else condition


def _steps(clauses: list[Clause]) -> tuple[list[Clause], list[list[Clause]]]:
    """Part what holds throughout from what happens in order."""
    told = any(map(is_ordered, clauses))
    cuts = [i for i in range(1, len(clauses)) if _comes_later(clauses[i], clauses[i - 1], told)]
    if not cuts:
        return clauses, []
    first = next((i for i in range(cuts[0]) if _is_action(clauses[i])), cuts[0] - 1)
    steps: list[list[Clause]] = []
    for start, stop in zip([first, *cuts], [*cuts, len(clauses)], strict=True):
        earlier = clauses[start].after("after") and not clauses[start].after("that")
        step = [c for c in clauses[start:stop] if c is clauses[start] or c.first != "wearing"]
        steps.insert(len(steps) - 1 if earlier and steps else len(steps), step)
    return [clause for clause in clauses if not any(clause in step for step in steps)], steps


def _comes_later(clause: Clause, previous: Clause, told_in_order: bool) -> bool:
    if is_ordered(clause):
        return True
    finite = all(
        c.first in verbs.LEMMAS and not c.first.endswith("ing") and not c.negated
        for c in (previous, clause)
    )
    over = told_in_order or previous.first in verbs.DEEDS or verbs.is_past(previous.first)
    over |= any(isinstance(c.tokens[0].meaning, facts.Happening) for c in (previous, clause))
    return finite and over and clause.after("and", ",") and all(map(_is_action, (previous, clause)))


def _is_action(clause: Clause) -> bool:
    if clause.is_geometry:
        return clause.tokens[0].role is Role.MOTION and not clause.tokens[0].before_noun
    verb = clause.first in verbs.LEMMAS or clause.first.endswith("ing")
    verb |= clause.after("who", "that") and not clause.after(*words.COPULAS)
    return verb and clause.first not in verbs.STATES


def _joined(head: Sequence[Token], clauses: Sequence[Clause], *, timed: bool) -> Condition:
    """Join clauses, with "or" binding tighter than "and"."""
    groups: list[list[Clause]] = []
    for clause in clauses:
        if groups and clause.after("or"):
            groups[-1].append(clause)
        else:
            groups.append([clause])
    plain = [g[0] for g in groups if len(g) == 1 and not (g[0].is_geometry or g[0].negated)]
    parts = [nouns.describe(head, plain)]
    for group in groups:
        if group[0] in plain:
            continue
        options = [_meaning(clause, timed=timed) for clause in group]
        # One "not" covers all the choices after it: "not walking or running".
        if group[0].negated and not any(clause.negated for clause in group[1:]):
            parts.append(Not(any_of(options)))
        else:
            pairs = zip(group, options, strict=True)
            parts.append(any_of([Not(o) if clause.negated else o for clause, o in pairs]))
    return all_of(parts)


def _meaning(clause: Clause, *, timed: bool) -> Condition:
    """Give a clause's meaning, leaving negation aside. Tense says when geometry must hold."""
    meaning = clause.tokens[0].meaning
    if not clause.is_geometry or meaning is None:
        return nouns.describe([], [clause])
    if timed:
        return meaning
    verb = next((word for word in clause.tokens[0].text.split() if word in verbs.LEMMAS), "")
    if clause.tokens[0].role is not Role.MOTION:
        verb = ""
    past = clause.after(*words.PAST_COPULAS, "did", "had") or verbs.is_past(verb)
    going_on = verb.endswith("ing") and not past
    if meaning is facts.STOPPING and not going_on:
        return (
            facts.STILL if clause.after(*words.COPULAS) else All(facts.STOPPING.ever, facts.STILL)
        )
    if isinstance(meaning, facts.Happening):
        return meaning if going_on or meaning is facts.LEAVING else meaning.ever
    happening = any(isinstance(part, facts.Happening) for part in meaning.parts)
    return Then(meaning) if past or (happening and not going_on) else meaning
