import pytest

from ormot_ros.language.canonical import canonical
from ormot_ros.language.reader import read

WORDINGS = {
    "a woman in a green parka": [
        "The woman in the green parka.",
        "women in green parkas",
        "a lady wearing a green parka",
        "the woman with the green parka on",
        "females who are dressed in green parkas",
        "woman who has a green-coloured parka on",
        "ladies who wear green parka",
        "green parka wearing women",
    ],
    "a man in gray trousers": ["guys in grey pants", "the gentleman wearing the gray trousers"],
    "a child with glasses": ["kids wearing glasses", "the child in the spectacles"],
    "a person with a backpack": ["anyone carrying a rucksack", "people with backpacks"],
    "a person in an orange t-shirt": ["orange tee", "someone whose T shirt is orange"],
    "a man in a cap and shorts": ["men with caps and wearing shorts", "man in cap and shorts"],
    "a person holding a cup": ["whoever holds the cup", "people who are holding cups"],
    "a bald man": ["bald guys", "the man who is bald"],
    "a bald person": ["bald", "the bald one"],
    "a juggler": ["the juggler", "the jugglers"],
    'a man in a shirt that says "the grey guys"': ['guy in the shirt that says "the grey guys"'],
}


@pytest.mark.parametrize(
    ("sentence", "phrase"), [(each, phrase) for phrase in WORDINGS for each in WORDINGS[phrase]]
)
def test_rewordings_give_one_phrase(sentence, phrase):
    assert read(sentence).looks == (phrase,)


@pytest.mark.parametrize(
    "phrase",
    [
        *WORDINGS,
        "a woman in running shoes",
        "a man with two bags",
        "a man with a strap on the right shoulder",
        "a girl with her back to the camera",
        "a person in a red and white coat with long hair",
        "a man with a bag that is not red",
        "a man and a woman walking together",
    ],
)
def test_a_canonical_phrase_stays(phrase):
    assert canonical(phrase) == phrase


def test_steps_do_not_depend_on_tense():
    steps = ("a person opening a door", "a person sitting down")
    assert read("people who opened the door and then sat down").steps == steps
    assert read("whoever sits down after opening a door").steps == steps
