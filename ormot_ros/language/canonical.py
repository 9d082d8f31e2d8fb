"""Gives every wording of a look the same phrase, since the models are swayed by wording.

The phrase is about one person, as in "a woman in a red jacket", because they see one at a time.
"""

import re
from collections.abc import Sequence

from ormot_ros.language import verbs, words
from ormot_ros.language.clauses import head_end
from ormot_ros.language.tokens import (
    Token,
    article_for,
    hide_quotes,
    rewritten,
    split,
    word_at,
    written,
)

_WEAR = "wearing|sporting|donning|(?:dressed|clad|clothed|attired|adorned) in"
_PERSON = words.any_word(words.PEOPLE)
_REWRITES = (
    (r"\b(?:t|tee) ?shirt(s?)\b|\btee(s?)\b(?!-)", r"t-shirt\1\2"),
    (rf"\b({words.any_word(words.COLOURS)})[ -]colou?r(?:ed)?\b", r"\1"),
    (r"\b(?:mobile|cell) (phones?)\b", r"\1"),
    (r"\bhuman beings?\b", "person"),
    (r"\b(?:a (?:group|pair) of|(?:all|any|each|both|some) of) ", ""),
    (r"\b(male|female) (?:persons?|people|individuals?|pedestrians?|ones?)\b", r"\1"),
    (rf"^(?:the |an? )?(?!.*\b{_PERSON} )(.+)[ -]wearing ({_PERSON})\b", r"\2 wearing \1"),
    (rf"^(.+?) (?:is |are )?(?:being )?worn by (?:the |an? )?({_PERSON})$", r"\2 wearing \1"),
    (r"\b(?:has|have|'s|'ve) got\b", "has"),
    (r"\bwhose ([\w-]+) (?:is|are) (\w+)$", r"with \2 \1"),
    (rf"\b(?:{_WEAR})(?= \S)", "wearing"),
)
_COUNTS = words.NUMBERS.keys() | {"several", "many", "few", "multiple", "no"}
_ENDS = words.PREPOSITIONS | words.RELATIVES | words.COPULAS | words.LINKS | {"of", "or", "whose"}
_HAVING = frozenset({"in", "with", "wearing", "carrying", "holding"})


def canonical(phrase: str) -> str:
    """Reword a noun phrase. Text in quotes stays as it is."""
    line, restore = hide_quotes(phrase)
    tokens = split(restore(rewritten(line, _REWRITES)))
    tokens = [Token(words.SYNONYMS.get(token.text, token.text), token.space) for token in tokens]
    end = head_end(tokens)
    head, tail = [t for t in tokens[:end] if t.text not in words.DETERMINERS], tokens[end:]
    noun = word_at(head, len(head) - 1)
    if noun in words.PEOPLE | words.ANYONE:
        head = [*head[:-1], Token(_one_person(noun))]
    elif noun in words.THINGS | words.COLOURS - {"blonde"} or noun in words.UNCOUNTED:
        link = "in" if noun in words.COLOURS else "with"
        head, tail = [Token("person")], [Token(link), Token(tokens[0].text), *tokens[1:]]
    elif noun in words.TRAITS or (not head and verbs.follows_noun(word_at(tail, 0))):
        head = [*head, Token("person")]
    elif noun.isalpha() and (len(head) < end or verbs.follows_noun(word_at(tail, 0))):
        head = [*head[:-1], Token(re.sub(r"(?<=[^su'])s$", "", noun))]
    else:
        return phrase
    tail = _with_participles(tail)
    is_trait = word_at(tail, 2) in words.TRAITS and word_at(tail, 3) in ("", *words.PREPOSITIONS)
    if is_trait and written(tail[:2]) == "who is":
        head, tail = [tail[2], *head], tail[3:]
    head = [Token(token.text, token.space if index else " ") for index, token in enumerate(head)]
    return written([article_for(head[0].text), *head, *_with_articles(tail)])


def _one_person(noun: str) -> str:
    one = words.IRREGULAR_PEOPLE.get(noun, noun)
    one = one[:-1] if one.endswith("s") and one[:-1] in words.PEOPLE | words.ANYONE else one
    return "person" if one in words.ANYONE else words.SAME_PEOPLE.get(one, one)


def _with_participles(tail: Sequence[Token]) -> list[Token]:
    """Turn "who holds", "are holding" and ", holding" into "holding", and "has" into "with"."""
    result: list[Token] = []
    finite = False
    for index, token in enumerate(tail):
        word, lead = token.text, len(result)
        while lead and result[lead - 1].text in words.COPULAS | {"who", "that", ","}:
            lead -= 1
        joint = {t.text for t in result[lead:]}
        own = lead == 0 or "who" in joint or joint == {","}
        if (word in verbs.LEMMAS and not verbs.follows_noun(word)) or verbs.is_past(word):
            said = not joint & words.COPULAS and (own or word_at(tail, index - 1) == "and")
            following = word_at(tail, index + 1)
            helps = following in verbs.LEMMAS and verbs.is_participle(following)
            helps |= word in words.AUXILIARIES and verbs.is_past(following)
            state = word in verbs.STATES and word not in words.PARTICIPLES
            if said and not helps and (lead == 0 or "who" in joint or finite or state):
                finite, plain = True, verbs.LEMMAS[word]
                word = "with" if plain in ("have", "own") else verbs.participle(plain)
        if word in ("is", "are") and lead == 0:
            result, word = [Token("who")], "is"
        elif own and (verbs.follows_noun(word) or word != token.text):
            del result[lead:]
        result.append(Token(word, token.space if result else token.space or " " * word.isalpha()))
    return result


def _with_articles(tail: Sequence[Token]) -> list[Token]:
    """Reword each thing that is named, with the word that leads to it."""
    result: list[Token] = []
    index, having = 0, False
    while index < len(tail):
        lead, stop = tail[index], _thing_end(tail, index + 1)
        thing = list(tail[index + 1 : stop])
        listed = lead.text in ("and", ",")
        having = lead.text in _HAVING or (having and listed)
        if thing and lead.text == "the":
            result += _indefinite([lead, *thing], having=False)
            index = stop
            continue
        if not thing or not (listed or lead.text == "of" or verbs.follows_noun(lead.text)):
            result.append(lead)
            index += 1
            continue
        link = _link(lead.text, thing[-1].text)
        if link != lead.text or link in ("in", "with"):
            said = [token.text for token in result if verbs.follows_noun(token.text)]
            if word_at(result, len(result) - 1) == "and":
                result.pop()
            link = "and" if said[-1:] == [link] and thing[-1].text in words.THINGS else link
        result += [Token(link, lead.space), *_indefinite(thing, having=having)]
        worn = having and word_at(tail, stop) == "on" and _thing_end(tail, stop + 1) == stop + 1
        index = stop + worn
    return result


def _thing_end(tokens: Sequence[Token], start: int) -> int:
    for index in range(start, len(tokens)):
        before, word, after = (word_at(tokens, index + step) for step in (-1, 0, 1))
        if word in ("and", ",") and {before, after} <= words.COLOURS and index > start:
            continue
        describes = before in words.DETERMINERS or (
            after in words.CLOTHES | words.COLOURS and word not in verbs.STATES
        )
        again = index > start and word in ("a", "an", "the")
        if word in _ENDS or again or (verbs.is_participle(word) and not describes):
            return index
    return len(tokens)


def _link(lead: str, noun: str) -> str:
    """One is "in" clothes and "with" anything else that is worn."""
    if lead in ("wearing", "in") and noun in words.ACCESSORIES:
        return "with"
    if lead == "wearing" or (lead == "with" and noun in words.GARMENTS):
        return "in"
    return "with" if lead == "carrying" and noun in words.BAGS else lead


def _indefinite(thing: list[Token], *, having: bool) -> list[Token]:
    """Turn "the red jacket", "red jackets" and "red jacket" into "a red jacket"."""
    first, noun = thing[0].text, thing[-1].text
    bare = thing[1:] if first in ("a", "an", "the", "that", "this", "some") else thing
    said = {token.text for token in bare}
    settled = words.UNIQUE | words.POSSESSIVES | words.DETERMINERS | _COUNTS
    if not bare or said & settled or not bare[0].text[0].isalpha():
        return thing
    singulars = (re.sub(*rule, noun) for rule in (("ves$", "f"), ("s$", ""), ("es$", "")))
    one = next((word for word in singulars if word != noun and word in words.THINGS), noun)
    if noun in words.PAIRED | words.UNCOUNTED | words.COLOURS:
        return bare if having else thing
    if one not in words.THINGS and re.search("[^s]s$|^(people|men|women|children)$", noun):
        return bare if having else thing
    if bare is thing and one not in words.THINGS:
        return thing
    return [article_for(bare[0].text), *bare[:-1], Token(one, bare[-1].space)]
