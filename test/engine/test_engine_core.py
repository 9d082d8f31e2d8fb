"""The engine's logic, with painted people in place of the models."""

import numpy as np
import pytest
from support.painted import Block
from support.stage import Stage, ids

from ormot_ros.engine.choice import choose
from ormot_ros.engine.throttle import Throttle
from ormot_ros.errors import OrmotError
from ormot_ros.frame import Frame
from ormot_ros.result import State

RED, BLUE = Block(200, "red"), Block(600, "blue")
PAIR = [RED, BLUE]


@pytest.mark.parametrize(
    ("sentence", "expected", "state"),
    [
        ("the person in a red coat", [1], State.TRACKING),
        ("the person who is not wearing a red coat", [2], State.TRACKING),
        ("a clown", [], State.NO_MATCH),
        ("", [], State.IDLE),
    ],
)
def test_a_sentence_gives_its_people_and_state(sentence, expected, state):
    answer = Stage(sentence).play(PAIR, 1)
    assert (ids(answer), answer.state) == (expected, state)


def test_all_people_needs_no_lvlm():
    stage = Stage("All people.")
    assert (ids(stage.play(PAIR, 1)), stage.calls) == ([1, 2], 0)


def test_nobody_is_published_before_the_lvlm_has_looked():
    answer = Stage("the person in a red coat").play(PAIR, 1, lvlm=False)
    assert (ids(answer), answer.state) == ([], State.SEARCHING)


def test_a_late_answer_to_an_old_sentence_is_dropped_and_ids_stay():
    stage = Stage("the person in a red coat")
    stage.play(PAIR, 1, lvlm=False)
    stage.ask("the person in a blue coat")
    stage.reply()
    assert ids(stage.play(PAIR, 0, lvlm=False)) == []
    assert ids(stage.play(PAIR, 1)) == [2]


def test_settled_people_are_rarely_asked_about():
    stage = Stage("the person in a red coat")
    stage.play(PAIR, 30)
    assert stage.calls <= 10


def test_a_match_is_withdrawn_once_the_lvlms_word_is_too_old():
    stage = Stage("the person in a red coat", **{"grounding.trust_s": 5})
    stage.play(PAIR, 1)
    assert ids(stage.play(PAIR, 3, lvlm=False)) == [1]
    assert ids(stage.play(PAIR, 3, lvlm=False)) == []


@pytest.mark.parametrize("trust_s", [2, 30])
@pytest.mark.parametrize("sentence", ["the person in a red coat", "people not in a blue coat"])
def test_a_match_is_renewed_before_it_runs_out(trust_s, sentence):
    stage = Stage(sentence, **{"grounding.trust_s": trust_s})
    stage.play(PAIR, 2.5 * trust_s)
    assert all(ids(answer) == [1] for answer in stage.answers)


def test_each_condition_has_its_score():
    answer = Stage("the person in a red coat on the left").play(PAIR, 1)
    look, place = '"a person in a red coat"', "on the robot's left"
    assert answer.conditions == {
        1: {look: pytest.approx(0.98, abs=0.01), place: pytest.approx(1, abs=0.01)},
        2: {look: pytest.approx(0.02, abs=0.01), place: pytest.approx(0, abs=0.01)},
    }


def test_no_match_holds_while_people_are_briefly_unjudged():
    stage = Stage("a clown")
    stage.play(PAIR, 1)
    del stage.answers[:]
    stage.play([RED], 0.5)
    stage.play([*PAIR, Block(800, "white")], 1, lvlm=False)
    assert {answer.state for answer in stage.answers} == {State.NO_MATCH}
    assert stage.play([*PAIR, Block(800, "white")], 2, lvlm=False).state == State.SEARCHING


def test_two_sentences_each_get_their_own_reply():
    stage = Stage("the person in a red coat")
    stage.engine.ask({1: "the person in a blue coat"})
    stage.play(PAIR, 1)
    assert list(map(ids, stage.result.answers)) == [[1], [2]]


def test_belief_does_not_pass_to_a_stranger_in_the_same_place():
    stage = Stage("the person in a red coat")
    stage.play([RED], 2)
    assert ids(stage.play([Block(200, "blue")], 1.5, lvlm=False)) == []


@pytest.mark.parametrize("jump_s", [-2.0, 100.0])
def test_a_jump_in_time_gives_no_id_to_a_stranger(jump_s):
    stage = Stage("all people")
    stage.play(PAIR, 2)
    stage.stamp_s += jump_s
    assert sorted(ids(stage.play([Block(200, "white"), Block(800, "red")], 3))) == [1, 3]


@pytest.mark.parametrize(
    ("places", "expected"),
    [(("door", "stairs"), [1]), (("stairs", "door"), []), (("stairs", "stairs"), [])],
)
def test_steps_are_judged_with_their_surroundings_and_in_order(places, expected):
    stage = Stage("people who push open the door and then go up the stairs")
    for place in places:
        answer = stage.play([RED], 3, scenery={270: place})
    assert ids(answer) == expected


def test_a_step_does_not_pass_to_a_stranger_when_the_track_jumps():
    stage = Stage("people who push open the door and then go up the stairs")
    stage.play([RED], 3, scenery={270: "door"})
    stage.play([Block(200, "blue")], 2)
    answer = stage.play([Block(200, "blue")], 3, scenery={270: "stairs"})
    assert (ids(answer), list(answer.beliefs)) == ([], [2])


def test_an_oversized_frame_is_refused():
    with pytest.raises(OrmotError, match="7680"):
        Stage("").engine.step(Frame(0, 0.0, np.zeros((10, 8000, 3), np.uint8)))


def test_whoever_is_published_stays_until_another_is_clearly_better():
    assert choose({1: 0.80, 2: 0.85, 3: 0.9}, {1, 2}, threshold=0.5, most=2) == [2, 1]
    assert choose({1: 0.55, 2: 0.85, 3: 0.97}, {1, 2}, threshold=0.5, most=2) == [3, 2]
    assert choose({1: 0.80, 2: 0.85, 3: 0.45}, {1}, threshold=0.5, most=0) == [2, 1]


@pytest.mark.parametrize(("frame_hz", "rate_hz"), [(15, 7.5), (10, 7.5), (15, 2), (7, 7.5)])
def test_the_throttle_keeps_its_rate(frame_hz, rate_hz):
    throttle, calls = Throttle(), 0
    for frame in range(20 * frame_hz):
        if throttle.is_due(frame / frame_hz, rate_hz):
            throttle.spend(frame / frame_hz, rate_hz)
            calls += 1
    assert calls == pytest.approx(20 * min(frame_hz, rate_hz), abs=1)
