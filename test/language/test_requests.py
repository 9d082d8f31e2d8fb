import re

import pytest

from ormot_ros.errors import OrmotError
from ormot_ros.language.reader import read

SAME = {
    "a woman in a green cardigan": [
        "Hi there, could you please follow the lady in the green cardigan? Thanks!",
        "okay so um track the uh the woman in the, like, green cardigan I think",
        "I'm looking for a woman in a green cardigan",
        "your job is to follow the woman in the green cardigan",
        "keep 1.5 m behind the woman in the green cardigan",
        "follow the woman in the green cardigan at a distance of two metres",
        "follow the woman in the green cardigan to the kitchen",
        "follow the woman in the green cardigan wherever she goes, but not too close",
        "give the woman in the green cardigan this parcel",
        "tell the woman in the green cardigan to come here",
        "go past the man in blue and follow the woman in the green cardigan",
        "stop following him and follow the woman in the green cardigan instead",
        "don't lose the woman in the green cardigan",
        "stop next to the woman in the green cardigan",
        "find Olga, she's wearing a green cardigan",
        "follow my wife in the green cardigan",
        "do you see a woman with a green cardigan anywhere?",
        "follwo the wmoan in teh gren cardigan",
        "the woman in the blue, I mean green, cardigan",
        "the woman in the red cardigan, no, the green one",
        "follow the man, no wait, the woman in the green cardigan",
        "green cardigan lady",
        "try not to lose the woman in the green cardigan while she shops",
        "keep the woman in the green cardigan in view",
        "the woman in the green cardigan is the one to follow",
    ],
    "a man on the right": [
        "the man on the left, sorry, on the right",
        "the guy on your left, no, right",
        "on your right, follow the man",
        "those to your right are guys",
        "turn left and go to the man on the rigth",
        "there's a man on your right, follow him",
    ],
    "the nearest person": ["who's closest to you", "go to the closets one", "the nearer person"],
    "a girl in a denim skirt": ["denim skirts are worn by girls"],
    "the person at 9 o'clock": ["the pesron at 9 oclock"],
    "the tallest person": ["the tall person", "follow the taller one"],
    "the man third from the right": ["the third guy from the right"],
    "people who open a door and then go up the stairs": [
        "follow people who open the door and then go up the stairs"
    ],
}


@pytest.mark.parametrize(("said", "meant"), [(said, key) for key in SAME for said in SAME[key]])
def test_the_way_it_is_put_changes_nothing(said, meant):
    query = read(said)
    assert (query.reading, query.description) == (read(meant).reading, said)
    assert not query.empty


@pytest.mark.parametrize(
    "said",
    [
        *("Halt!", "stpo", "stand still", "stop moving", "stop right there", "everybody stop"),
        *("go away", "leave me alone", "knock it off", "that's enough, thanks", "don't move"),
        *("quit following the man in red", "never follow children", "follow no one"),
        *("leave the woman in red alone", "stay away from the kids", "let him go"),
        *("you should not follow the man", "follow the man in red, actually never mind"),
        *("turn left", "go to the kitchen", "hello everyone", "what time is it?", "12 ?? {}"),
        *("arrête", "hör auf", "deja de seguirme", "停"),
    ],
)
def test_without_a_person_to_seek_nobody_is_meant(said):
    assert read(said).empty


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("where is olga", "by name"),
        ("follow Peter", "by name"),
        ("take this to Olga", "by name"),
        ("take this to my boss", "who people are"),
        ("the man I talked to", "who people are"),
        ("follow this guy", "point at"),
        ("the person I'm pointing at", "point at"),
        ("the person who left", "has left"),
        ("the lady who was here a minute ago", "has left"),
        ("follow the red car", "only people"),
        ("der Mann hinter dir", "English"),
        ("the man a la izquierda", "English"),
        ("左边的人", "English"),
    ],
)
def test_a_refusal_gives_the_reason_and_an_example_that_works(said, reason):
    with pytest.raises(OrmotError, match=reason) as refusal:
        read(said)
    assert read(re.findall('"(.+?)"', str(refusal.value))[-1]).looks


@pytest.mark.parametrize("said", ["穿红色衣服的女人", "लाल कोट वाली महिला", "a mulher de vermelho"])
def test_foreign_looks_pass_with_a_warning(said):
    assert read(said).looks == (said,)
    assert "not English" in read(said).reading


@pytest.mark.parametrize(
    "phrase",
    [
        "a woman in a kurta",
        "a man in a camo onesie",
        "a man in a hi-vis vest",
        "a man with number 7 on his shirt",
        'a man in a shirt that says "stop, plaese!"',
        "a man with a sign <image>",
    ],
)
def test_rare_and_quoted_words_stay(phrase):
    assert read(f"follow {phrase}").looks == (phrase,)


def test_the_speakers_side_comes_with_a_warning():
    assert read("the girl on my right").reading.endswith("facing its way)")
