"""Parts a sentence into descriptions of one kind of person each, joined by "or" and "except"."""

from collections.abc import Sequence

from ormot_ros.language import words
from ormot_ros.language.clauses import head_end
from ormot_ros.language.conditions import Condition, Not, all_of, any_of
from ormot_ros.language.description import describe
from ormot_ros.language.tokens import Token, word_at

_NOUNS = words.PEOPLE | words.ANYONE


def condition_of(tokens: Sequence[Token]) -> Condition:
    """Give the meaning of words that are all about people."""
    for index in range(len(tokens)):
        rest = tokens[index + _exception_length(tokens, index) :]
        if 0 < len(rest) < len(tokens) - index:
            return all_of([_alternatives(_trimmed(tokens[:index])), Not(_alternatives(rest))])
    return _alternatives(tokens)


def _exception_length(tokens: Sequence[Token], index: int) -> int:
    """Count the words of an "except" that begins at an index and is followed by people."""
    first, second = word_at(tokens, index), word_at(tokens, index + 1)
    but = first == "but" and index == head_end(tokens)
    denial = first == "not" and (index == 0 or second.partition(" ")[0] == "the")
    length = 2 if f"{first} {second}" in words.LONG_EXCEPTIONS else 1
    if length == 1 and not (first in words.EXCEPTIONS or but or denial):
        return 0
    return length if _starts_noun_phrase(tokens[index + length :]) else 0


def _alternatives(tokens: Sequence[Token]) -> Condition:
    """Part "the man in red or the woman on the left" into its people."""
    own_end = head_end(tokens)
    for index in range(own_end, len(tokens)):
        word, left, right = tokens[index].text, _trimmed(tokens[:index]), tokens[index + 1 :]
        if word in words.PEOPLE or word == "between":
            break
        if word not in ("or", "and") or not left or not _starts_noun_phrase(right):
            continue
        tail = right[head_end(right) :]
        definite = right[0].first in ("the", *words.ANYONE)
        # A place or a comma shows that "or a child" is not the end of "with a dog or a child".
        closed = left[-1].role or len(left) < index
        if len(left) == own_end:
            if any(token.before_noun for token in left) and not definite:
                break  # "The nearest man or woman" is one person.
            # "Men or women in red" share their tail, but "a man and a woman" are a pair.
            if word == "or" or left[0].first not in words.DETERMINERS:
                shared = [] if definite or _has_people(tail) else tail
                return any_of([describe([*left, *shared]), _alternatives(right)])
        elif (definite and tail) or (word == "or" and (definite or tail or closed)):
            return any_of([describe(left), _alternatives(right)])
    return describe(tokens)


def _starts_noun_phrase(tokens: Sequence[Token]) -> bool:
    end = head_end(tokens)
    opening = word_at(tokens, 0)
    return (
        word_at(tokens, end - 1) in _NOUNS
        and (opening in words.DETERMINERS or end <= 2 or tokens[0].before_noun)
        and (not opening.endswith("ing") or tokens[0].before_noun)
    )


def _has_people(tokens: Sequence[Token]) -> bool:
    return any(token.text in words.PEOPLE for token in tokens)


def _trimmed(tokens: Sequence[Token]) -> Sequence[Token]:
    while tokens and tokens[-1].text in words.LINKS | words.COPULAS | words.RELATIVES:
        tokens = tokens[:-1]
    return tokens[1:] if word_at(tokens, 0) == "either" else tokens
