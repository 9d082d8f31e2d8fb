"""Ids that come back, through the real engine."""

import cv2
import numpy as np
import pytest
from support.painted import Block
from support.stage import Stage, ids

RED, BLUE = Block(200, "red"), Block(600, "blue")
LIGHTS = {
    "halved": lambda image: image // 2,
    "warm": lambda image: (image * [0.6, 0.95, 1.08]).astype(np.uint8),
    "night": lambda image: cv2.add(LIGHTS["grey"](image), (9, 0, 6, 0)),
    "grey": lambda image: cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR),
}


def by_column(answer):
    return [person.id for person in sorted(answer.referred, key=lambda person: person.box)]


def away(stage, people, seconds):
    """Let time go by at one frame in every few seconds."""
    for _ in range(round(seconds / 4)):
        stage.stamp_s += 3.9
        stage.play(people, 0.1)


@pytest.mark.parametrize("away_s", [4, 20, 300])
def test_someone_gets_their_id_back_at_another_place(away_s):
    stage = Stage("all people")
    stage.play([RED, BLUE], 3)
    away(stage, [BLUE], away_s)
    assert by_column(stage.play([BLUE, Block(850, "red", 90)], 3)) == [2, 1]


def test_someone_is_forgotten_after_the_set_time():
    stage = Stage("all people", **{"identity.memory_s": 30})
    stage.play([RED], 3)
    away(stage, [], 40)
    assert ids(stage.play([RED], 3)) == [2]


def test_only_so_many_people_are_remembered():
    stage = Stage("", **{"identity.max_people": 1, "tracking.max_age_s": 1})
    for person in (RED, BLUE, Block(400, "white")):
        stage.play([person], 3)
        stage.play([], 2)
    assert [stage.engine.knows(key) for key in (1, 2, 3)] == [False, False, True]


def test_whoever_was_seen_beside_someone_never_takes_their_id():
    stage = Stage("all people")
    twin = Block(600, "red")
    stage.play([RED, twin], 3)
    assert ids(stage.play([twin], 15)) == [2]


def test_of_two_who_look_the_same_and_have_left_neither_is_guessed():
    stage = Stage("all people")
    stage.play([RED, Block(600, "red")], 3)
    away(stage, [], 20)
    assert ids(stage.play([Block(400, "red")], 3)) == [3]


@pytest.mark.parametrize("silence_s", [1.1, 8, 60, 9000])
def test_ids_outlast_the_cameras_silence_and_no_old_box_is_published(silence_s):
    stage = Stage("all people")
    stage.play([RED, BLUE], 3)
    stage.engine.interrupt()
    stage.stamp_s += silence_s
    moved = [Block(220, "blue"), Block(800, "red")]
    assert all(abs(person.box[0] - 600) > 100 for person in stage.play(moved, 0.1).referred)
    assert by_column(stage.play(moved, 3)) == [2, 1]


@pytest.mark.parametrize("light", LIGHTS)
def test_ids_and_the_match_outlast_a_jump_in_the_light(light):
    stage = Stage("the person in a blue coat")
    stage.play([RED, BLUE], 2)
    del stage.answers[:]
    stage.play([RED, BLUE], 3, light=LIGHTS[light], lvlm=False)
    assert {(*ids(answer), *answer.beliefs) for answer in stage.answers} == {(2, 1, 2)}


@pytest.mark.parametrize("light", ["halved", "warm"])
def test_someone_who_was_away_during_the_jump_is_known_again(light):
    stage = Stage("all people")
    stage.play([RED, BLUE], 3)
    stage.play([BLUE], 1)
    stage.play([BLUE], 1, light=LIGHTS[light])
    assert by_column(stage.play([BLUE, Block(850, "red")], 3, light=LIGHTS[light])) == [2, 1]


@pytest.mark.parametrize("delay_s", [0.1, 0.3, 0.5])
def test_someone_is_known_again_while_a_stranger_has_their_old_track(delay_s):
    stage, moved = Stage("all people"), Block(700, "red")
    stage.play([RED], 3)
    stage.play([moved], delay_s)
    stranger, her = by_column(stage.play([Block(200, "white"), moved], 3))
    assert her == 1 != stranger


def test_someone_unmistakable_is_never_published_under_another_id():
    stage = Stage("all people")
    stage.play([RED, BLUE], 3)
    away(stage, [BLUE], 20)
    del stage.answers[:]
    stage.play([BLUE, Block(850, "red")], 1)
    assert {key for answer in stage.answers for key in ids(answer)} == {1, 2}
