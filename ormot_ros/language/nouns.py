"""Makes clean noun phrases, for the models, from the words that geometry leaves."""

from collections.abc import Sequence

from ormot_ros.language import verbs, words
from ormot_ros.language.choices import look
from ormot_ros.language.clauses import Clause, head_end, is_ordered
from ormot_ros.language.conditions import All, Condition
from ormot_ros.language.tokens import Token, word_at, written

_EMPTY = words.ANYONE | words.DETERMINERS | words.FILLERS


def has_content(tokens: Sequence[Token]) -> bool:
    """Tell "the tall men" from "those people"."""
    return any(token.text not in _EMPTY for token in tokens)


def is_plural(head: Sequence[Token]) -> bool:
    """Tell "the men" from "the man"."""
    noun = word_at(head, len(head) - 1)
    return noun.endswith(("s", "men", "children", "people")) and not noun.endswith("ss")


def describe(head: Sequence[Token], clauses: Sequence[Clause]) -> Condition:
    """Give the look of a head with its clauses, or everyone if they say nothing."""
    clauses = [clause for clause in clauses if has_content(clause.tokens)]
    noun = next(filter(_is_noun, clauses), None)
    if noun and not has_content(head):
        head, clauses = noun.tokens, [clause for clause in clauses if clause is not noun]
    if not has_content(head) and not clauses:
        return All()
    singular = not has_content(head)
    phrase = "a person" if singular else written(head)
    plural = not singular and is_plural(head)
    for index, clause in enumerate(clauses):
        said = written(clause.tokens)
        link = " " if clause.joint or singular or said[0].isalpha() else clause.tokens[0].space
        if index and clause.after("and", "but") and clauses[index - 1].first not in ("in", "with"):
            link = " and "
        if _is_finite(clause):
            verb = verbs.third_person(clause.first) if singular else clause.first
            said = f"who {verb}{said.removeprefix(clause.first)}"
        elif clause.after(*words.COPULAS) and not verbs.follows_noun(clause.first):
            said = f"who {'are' if plural else 'is'} {said}"
        phrase += link + said
    return look(phrase)


def _is_noun(clause: Clause) -> bool:
    end = head_end(clause.tokens)
    return word_at(clause.tokens, end - 1) in words.PEOPLE and not verbs.is_verb(clause.first)


def _is_finite(clause: Clause) -> bool:
    if clause.first.endswith("ing") or clause.after(*words.COPULAS):
        return False
    said = clause.after("who", "that", "do", "does", "did") or is_ordered(clause)
    unknown = said and clause.first not in words.PREPOSITIONS | words.DETERMINERS
    return unknown or clause.first in verbs.LEMMAS.keys() - words.PARTICIPLES
