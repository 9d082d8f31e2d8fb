import pytest
from support.rooms import walk

from ormot_ros.errors import OrmotError
from ormot_ros.language.query import Subject
from ormot_ros.language.reader import read


def about(query):
    return query.locks, query.person_id, query.previous


@pytest.mark.parametrize(
    ("said", "among"),
    [
        ("walk with me", "everyone"),
        ("come over here!", "everyone"),
        ("follow me to the kitchen", "everyone"),
        ("track me, I have a red backpack", '"a person with a red backpack"'),
        ("I'm the woman in the yellow coat, follow me", '"a woman in a yellow coat"'),
        ("follow me, the guy in the cap", '"a man in a cap"'),
        ("I am on your right", "on the robot's right"),
    ],
)
def test_the_speaker_is_the_nearest_who_fits(said, among):
    query = read(said)
    assert about(query) == (True, None, None)
    assert query.reading == f"one person, the nearest among ({among})"


@pytest.mark.parametrize(
    ("said", "person_id"),
    [("go to #12", 12), ("ID: 0", 0), ("track twenty-one", 21), ("not him, person five", 5)],
)
def test_an_id_leaves_the_choice_to_the_engine(said, person_id):
    query = read(said)
    assert about(query) == (True, person_id, None)
    assert query.score([Subject(walk((3, 0)))]).tolist() == [1]


def test_an_id_stands_alone():
    with pytest.raises(OrmotError, match="stands alone"):
        read("person 3 and person 4")


@pytest.mark.parametrize(
    ("said", "previous", "looks"),
    [
        ("follow her again please", "same", ()),
        ("carry on", "same", ()),
        ("the one you were following", "same", ()),
        ("that's the wrong one", "other", ()),
        ("no, not her", "other", ()),
        ("pick somebody else", "other", ()),
        ("the other lady in red", "other", ("a woman in red",)),
        ("not that one, the one with the hat", "other", ("a person in a hat",)),
    ],
)
def test_the_previous_person_or_another(said, previous, looks):
    query = read(said)
    assert (about(query), query.looks, query.empty) == ((True, None, previous), looks, False)


@pytest.mark.parametrize(
    "said",
    [
        *("follow the man in black", "keep following the man in black", "the nearest person"),
        *("there is a man behind you, follow him", "the person with 3 bags", "people within 3 m"),
        *("don't follow me", "stop following person 7", "tell me a joke", "I'm in a hurry"),
        *("the man on the other side of the table", "not her, the man in red"),
    ],
)
def test_other_sentences_do_not_lock(said):
    assert about(read(said)) == (False, None, None)


@pytest.mark.parametrize(
    ("earlier", "later", "reading"),
    [
        ("people in red", "the other guy", '"a person in red" and "a man"'),
        ("the man", "the other guy", '"a man"'),
        ("the nearest person", "the other guy", 'the nearest among ("a man")'),
        ("follow me", "wrong person", "the nearest among (everyone)"),
        ("the man", "the other one, nearest to you", 'the nearest among ("a man")'),
        ("stop", "the other guy", '"a man"'),
    ],
)
def test_another_person_must_fit_the_earlier_sentence_too(earlier, later, reading):
    query = read(earlier).narrowed(read(later))
    assert (query.description, query.reading) == (later, f"one person, {reading}")
    assert about(query) == (True, None, None)
