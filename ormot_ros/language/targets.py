"""Decides whether words describe a person, and refuses what no camera could tell."""

import re

from ormot_ros.errors import OrmotError
from ormot_ros.language import verbs, words
from ormot_ros.language.clauses import head_end
from ormot_ros.language.spelling import KNOWN
from ormot_ros.language.spotting import spot
from ormot_ros.language.tokens import rewritten, split, word_at

EXAMPLE = 'say what they look like or where they are, as in "the man in a blue shirt on your left"'
_PERSON = words.any_word(words.PEOPLE | words.ANYONE)
_KIN = words.any_word(words.ACQUAINTANCES)
_COLOUR = words.any_word(words.COLOURS)
_GARMENT = words.any_word(words.GARMENTS)
_THERE = r"(?: ,)? (?:(?:right|just|over|back|down|up|out) )*(?:there|here|yonder)\b(?! (?:is|are))"
_POINTED = (
    rf"^((this|that) {_PERSON}({_THERE})?|((the|those|these) )?{_PERSON}{_THERE}|this|that|it)$"
    r"|\bi am (pointing|looking)\b"
)
_GONE = (
    r"\b(who|that) (has |have |had |just |already )*"
    r"(left|gone|(went|gone) (away|out)|walked out|(was|were) (just )?here)"
    r"( (of )?the (room|building|shop|store))?( (earlier|before|just now|already|.* ago))?$"
)
_ACQUAINTED = (
    rf"^(my|your|our|his|her|their) (\w+ )?({_KIN}|{_PERSON})$|^(the )?(owner|boss)$"
    rf"|\b{_PERSON} (named|called) |\bwhose name\b|\b{_PERSON} (that |who |whom )?(i|we) \w+"
    r"|\b(yesterday|last (week|night|time))\b|^(mr|mrs|ms|miss|dr)( ,)? (?!in\b)\w+$"
)
_IMPOSSIBLE = {
    _POINTED: "the robot cannot see whom you point at",
    _GONE: "someone who has left is not in view",
    _ACQUAINTED: "the robot does not know who people are",
}
_ORDINAL = words.any_word({*words.ORDINALS, "first", "1st"})
_REWORDINGS = (
    (_THERE, ""),
    (r"^(who(?:ever|mever)|anyone who|which (?:one|person)) (is|are)\b", r"the person who \2"),
    (r"^who(?:m?ever)? (?=\w+s\b)", "the person who "),
    (r"\bwho is (?=the (\w+est|\w+most)$)the ", ""),
    (r" is (the (one|person) to \w+|(the|your) target)$", ""),
    (r"\bone , ", "one "),
    (r"\bmiddle aged\b", "middle-aged"),
    (r"^the (tall|short) (?=(one|person)\b)", r"the \1est "),
    (r"^the (tall|short|near|clos|farth|furth)er\b", r"the \1est"),
    (r"\b(nearest|closest|tallest|shortest) of (?:all )?(?:the )?", r"\1 "),
    (rf"\b({_ORDINAL}) (.*?\b{_PERSON}\b.*?) (?:from|on) \w+ (left|right)\b", r"\2 \1 from the \3"),
    (rf"^a (?:couple|pair) of (?=(?:\S+ )?{_PERSON})", "two "),
    (r"^the last (.+) (?:on|to) \w+ (left|right)$", r"the \2most \1"),
    (
        r"\b(\d|five|six|seven) (foot|feet)(?= \w)(?! (away|from|of|to|tall|behind|ahead|in)\b)",
        r"\1-\2-tall",
    ),
    (rf"^(?:the |an? )?((?:{_COLOUR} )+{_GARMENT}) ({_PERSON})\b", r"the \2 in \1"),
    (rf"^((?:\S+ ){{0,2}}{_PERSON}) , (?=(?:{_COLOUR} )+{_GARMENT}\b)", r"\1 in "),
    (r"^both (of )?(the )?", "the two "),
)


def refuse_impossible(target: str) -> None:
    """Refuse pointing, acquaintance and the absent."""
    for pattern, reason in _IMPOSSIBLE.items():
        if re.search(pattern, target):
            raise OrmotError(f"{reason}; {EXAMPLE}")


def reworded(target: str) -> str:
    """Put everyday turns of phrase as the grammar has them."""
    target = re.sub(
        rf"^(?:my|your|our|his|her|their) ({_KIN})\b(?: ,)?",
        lambda match: f"the {words.ACQUAINTANCES[match[1]]}",
        target,
    )
    return rewritten(target, _REWORDINGS)


def describes_person(target: str) -> bool:
    """Tell whether words name a kind of person, or something that one could wear, do or be at."""
    tokens = spot(split(target))
    end = head_end(tokens)
    noun, following = word_at(tokens, end - 1), word_at(tokens, end)
    if noun in words.ANIMALS:
        return False
    said = [token.text for token in tokens]
    if (words.PEOPLE | words.ANYONE).intersection(said) - {"one", "being", "him", "them"}:
        return True
    if noun in words.THINGS | words.COLOURS | words.TRAITS | {"hair"}:
        return True
    # With no article, "Peter" would pass as "the waiter" does.
    if _is_role(noun) and (said[0] in words.DETERMINERS or noun.endswith("s")):
        return True
    if noun in words.MOVERS | words.FIXTURES:
        return False
    worn = bool((words.THINGS | words.COLOURS | words.UNCOUNTED).intersection(said[end:]))
    if noun and noun != "one" and noun not in words.DETERMINERS:
        return worn and verbs.follows_noun(following)
    doing = following.endswith("ing") and (following in verbs.LEMMAS or len(tokens) > end + 2)
    said_of_one = noun == "one" and len(tokens) > 1
    return worn or doing or said_of_one or any(token.role for token in tokens[:2])


def _is_role(noun: str) -> bool:
    """Tell "the juggler" and "the violinist" by their endings."""
    agent = re.fullmatch(r"\w{3,}(er|or|ist|ian|m[ae]n|ant|ee|ess)s?", noun)
    return bool(agent) and noun.removesuffix("s") not in words.FIXTURES | words.MOVERS


def is_grammar(said: str) -> bool:
    """Tell whether any of some words means something to the reader, which a name does not."""
    return any(
        word in KNOWN or word in ("i", "my", "your") or not word.isalpha() for word in said.split()
    )
