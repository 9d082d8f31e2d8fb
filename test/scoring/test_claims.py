import pytest

from ormot_ros.scoring.claims import Kind, split


def parts(phrase):
    whole, *rest = split(phrase)
    assert (whole.kind, whole.text) == (Kind.WHOLE, phrase)
    return [(claim.kind.name, *(claim.options or [claim.text])) for claim in rest]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("the lady in a pink blouse", [("WHO", "woman"), ("UPPER", "pink")]),
        ("anyone in green shorts and a white vest", [("LOWER", "green"), ("UPPER", "white")]),
        ("a person in a red or yellow parka", [("UPPER", "red", "yellow")]),
        ("a person in a red and yellow parka", [("UPPER", "red"), ("UPPER", "yellow")]),
        ("the guy in orange", [("WHO", "man"), ("UPPER", "orange")]),
        ("people with a purple hat", [("ITEM", "purple"), ("REST", "a person with a hat")]),
        ("a tall man juggling", [("WHO", "man"), ("REST", "a tall person juggling")]),
        ("a waiter", [("REST", "a waiter")]),
        ("穿红衣服的女人", [("REST", "穿红衣服的女人")]),
    ],
)
def test_a_phrase_is_split_and_nothing_is_dropped(phrase, expected):
    assert parts(phrase) == expected


@pytest.mark.parametrize(
    "tail",
    ["talking to a woman in a red coat", "next to the red suitcase", "with no red coat"],
)
def test_a_colour_that_is_not_theirs_is_not_claimed_of_them(tail):
    assert parts(f"the person {tail}") == [("REST", f"a person {tail}")]
