import re
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support.rooms import walk

from ormot_ros.errors import OrmotError
from ormot_ros.language.canonical import canonical
from ormot_ros.language.query import Subject
from ormot_ros.language.reader import MAX_CHARACTERS, read

PAGE = (Path(__file__).parents[2] / "docs/sentences.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^\| `(.+?)` \| `(.+?)` \|", PAGE, re.MULTILINE)
REFUSALS = re.findall(r"^\| `([^`]+)` \| ([^`|]+) \|$", PAGE, re.MULTILINE)
SUBJECTS = [Subject(walk((5, 1), (3, 1))), Subject(walk((-3, 0), each_s=0.1))]


def test_the_page_has_examples():
    assert len(EXAMPLES) > 30
    assert len(REFUSALS) > 3


@pytest.mark.parametrize(("sentence", "reason"), REFUSALS)
def test_the_pages_refusals_are_refused(sentence, reason):
    with pytest.raises(OrmotError, match=reason):
        read(sentence)


@pytest.mark.parametrize(("sentence", "reading"), EXAMPLES)
def test_the_pages_examples_read_as_it_says(sentence, reading):
    assert read(sentence).reading == reading


@pytest.mark.parametrize(
    "sentence",
    [
        "a woman in a green and white dress, holding a book",
        "holding a cup in the left hand",
        "a woman with a bag in the left hand and a phone in the right",
        "a man with a strap on the right shoulder",
        "a shirt with stripes on the left and right sleeves",
        "a man in a shirt with a logo on the left",
        "a girl with a tattoo on the right side",
        "a middle-aged man",
        "the man in the middle of the road",
        "the man behind the counter",
        "the man behind the camera operator",
        "the man to the left of the pillar",
        "the man looking to the left",
        "the man talking to the woman on the left",
        "the man behind the standing woman",
        "the man with a dog running",
        "a person walking a dog",
        "a man with a walking stick",
        "a woman in running shoes",
        "a man at a standing desk",
        "the man standing at a desk",
        "a girl with her back to the camera",
        "a girl facing away from the robot",
        "the left-handed man",
        "the person nearest to the door",
        "a man over two metres tall",
        "people who are still eating",
        "people who stopped talking",
        "people crossing the street",
        "the man running after a dog",
        "a man next to a no entry sign",
        "a man with a bag that is not red",
        "a man and a woman walking together",
        'a man in a shirt that says "do not walk on the left"',
        "after opening the door the man sits down",
        "people who do not open the door and then leave",
    ],
)
def test_what_is_not_geometry_stays_whole(sentence):
    query, phrase = read(sentence), canonical(sentence)
    assert (query.looks, query.steps) == ((phrase,), ())
    assert query.reading.removesuffix(" (landmarks are judged poorly)") == f'"{phrase}"'


@pytest.mark.parametrize(
    ("sentence", "looks"),
    [
        ("to the left, there are girls in raincoats", ["a girl in a raincoat"]),
        ("boys who are on the right are wearing helmets", ["a boy in a helmet"]),
        ("those behind us are nurses", ["a nurse"]),
        ("a woman who is tall and on the left", ["a tall woman"]),
        ("the nearest walking man", ["a man"]),
        ("a man and his dog on the left", ["a man and his dog"]),
        ("a girl with long hair walking", ["a girl with long hair"]),
        ("please follow the man in red", ["a man in red"]),
        ("people with neither a hat nor a tie", ["a person in a hat", "a person with a tie"]),
        ("a man in a coat but not a hat", ["a man in a coat", "a person in a hat"]),
        ("a man in an orange or blue coat", ["a man in an orange coat", "a man in a blue coat"]),
        ("a nurse on foot with a bag", ["a nurse on foot with a bag"]),
        ("not the man in red", ["a man in red"]),
        ("those individuals who are walking", []),
        ("everyone in view", []),
    ],
)
def test_what_is_left_is_a_clean_noun_phrase(sentence, looks):
    assert read(sentence).looks == tuple(looks)


def test_case_spacing_and_quotes_change_nothing():
    text = '\ufeff "THE  Woman in RED\nat ３ O’Clock." '
    query = read(text)
    assert query.reading == read("the woman in red at 3 o'clock").reading
    assert query.description == text


@pytest.mark.parametrize("text", ["", " \n", '""', "Nobody.", "no one"])
def test_an_empty_sentence_refers_to_nobody(text):
    assert read(text).empty
    assert not read(text).score(SUBJECTS).any()


def test_the_length_limit():
    assert not read("a man in ".ljust(MAX_CHARACTERS, "x")).empty
    with pytest.raises(OrmotError, match=f"{MAX_CHARACTERS} or fewer"):
        read("x" * (MAX_CHARACTERS + 1))


WORDS = """the a man people those who that whose is are was not no without neither nor or and but ,
    then after before except on the left|in red|behind the robot|at 3 o'clock|within 2 m|two walking
    standing stops nearest wearing with sits opens|crossed the seam|black blue hat ( " 0 did has"""
GRAMMAR = st.sampled_from([*WORDS.replace("|", " ").split(), *WORDS.split("|")[1:-1]])
UNKNOWN = st.sampled_from(["zorp", "quuxing", "blicket"])


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.lists(GRAMMAR | UNKNOWN, max_size=14).map(" ".join))
def test_unknown_words_about_a_person_are_never_dropped(sentence):
    assume(not re.search(r"no (,|the|a|on|in)", sentence))  # That takes words back.
    query = read(f"a man {sentence}")
    judged = " ".join(query.looks + query.steps)
    assert all(word in judged for word in re.findall("zorp|quuxing|blicket", sentence))
    assert len(query.score(SUBJECTS)) == len(SUBJECTS)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text(st.characters(), max_size=60))
def test_any_text_gives_one_printable_line(text):
    try:
        said = read(text).reading
    except OrmotError as error:
        said = str(error)
    assert len(said.encode().decode().splitlines()) == 1
