"""Makes clean noun phrases, for the models, from the words that geometry leaves."""

from collections.abc import Sequence

from ormot_ros.language import verbs, words
from ormot_ros.language.clauses import Clause, head_end, is_ordered
from ormot_ros.language.conditions import All, Condition, Look, any_of
from ormot_ros.language.tokens import Token, split, word_at, written

_EMPTY = words.ANYONE | words.DETERMINERS | words.FILLERS
_MOST_CHOICES = 4


def has_content(tokens: Sequence[Token]) -> bool:
    """Tell "the tall men" from "those people"."""
    return any(token.text not in _EMPTY for token in tokens)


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
    plural = not singular and head[-1].text.endswith(("s", "men", "children", "people"))
    for index, clause in enumerate(clauses):
        said = written(clause.tokens)
        link = " and " if index and clause.after("and", "but") else " "
        if _is_finite(clause):
            verb = verbs.third_person(clause.first) if singular else clause.first
            said = f"who {verb}{said.removeprefix(clause.first)}"
        elif clause.after(*words.COPULAS) and not _follows_noun(clause.first):
            said = f"who {'are' if plural else 'is'} {said}"
        phrase += link + said
    return look(phrase)


def look(phrase: str) -> Condition:
    """Give one look for each choice in "a black or blue coat" or "holding a cup or a phone"."""
    tokens = split(phrase)
    texts = [token.text for token in tokens]
    choices = _choices(tokens, texts.index("or")) if texts.count("or") == 1 else None
    return any_of([Look(written(choice)) for choice in choices]) if choices else Look(phrase)


def _choices(tokens: list[Token], at: int) -> list[list[Token]] | None:
    before, after = word_at(tokens, at - 1), word_at(tokens, at + 1)
    if before in words.COLOURS and after in words.COLOURS:
        start, stop = at, at + 1
        while word_at(tokens, start - 1) in words.COLOURS | {","}:
            start -= 1
        while word_at(tokens, stop) in words.COLOURS:
            stop += 1
        # In "dark or light blue" the last word belongs to both.
        stop -= before in ("dark", "light", "bright", "pale") and stop > at + 2
    elif after in ("a", "an") or {before, after} <= words.CLOTHES:
        leads = [i for i in range(at) if tokens[i].text in words.PREPOSITIONS or _is_verb(tokens[i])]
        start, stop = max(leads, default=at) + 1, len(tokens)
        if after not in ("a", "an"):
            start, stop = at - 1, at + 2
        elif any(t.text == "and" or _follows_noun(t.text) for t in tokens[start:]):
            return None
    else:
        return None
    listed = written(tokens[start:at]).removeprefix("either ").split(",")
    options = [*(split(" " + each.strip()) for each in listed if each.strip()), tokens[at + 1 : stop]]
    if not 1 < len(options) <= _MOST_CHOICES:
        return None
    return [_with_article([*tokens[:start], *option, *tokens[stop:]], start) for option in options]


def _with_article(tokens: list[Token], at: int) -> list[Token]:
    if word_at(tokens, at - 1) in ("a", "an"):
        tokens[at - 1] = Token("an" if tokens[at].text[0] in "aeiou" else "a")
    return tokens


def _is_verb(token: Token) -> bool:
    return token.text in verbs.STATES or verbs.is_participle(token.text)


def _follows_noun(word: str) -> bool:
    return word in words.PREPOSITIONS or word == "whose" or verbs.is_participle(word)


def _is_noun(clause: Clause) -> bool:
    end = head_end(clause.tokens)
    return word_at(clause.tokens, end - 1) in words.PEOPLE and not _is_verb(clause.tokens[0])


def _is_finite(clause: Clause) -> bool:
    if clause.first.endswith("ing") or clause.after(*words.COPULAS):
        return False
    said = clause.after("who", "that", "do", "does", "did") or is_ordered(clause)
    unknown = said and clause.first not in words.PREPOSITIONS | words.DETERMINERS
    return unknown or clause.first in verbs.LEMMAS.keys() - words.PARTICIPLES
