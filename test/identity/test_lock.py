"""The lock, through the real engine."""

import cv2
import numpy as np
import pytest
from support.painted import Block
from support.stage import Stage, columns, ids

from ormot_ros import Follow, OrmotError, State

BLACK = "the person in a black coat"
TARGET = Block(300, "black")
LOOK_ALIKE = Block(500, "black", 160, trousers=(120, 85, 60))
LOCKS = {
    "setting": lambda: Stage(BLACK, max_referred=1),
    "sentence": lambda: Stage(Follow(BLACK)),
    "box": lambda: Stage(Follow(box=TARGET.box, frame=5)),
}


@pytest.fixture(params=LOCKS)
def stage(request):
    stage = LOCKS[request.param]()
    assert ids(stage.play([TARGET], 3)) == [1]
    del stage.answers[:]
    return stage


def published(stage):
    return {key for answer in stage.answers for key in ids(answer)}


def test_a_look_alike_who_hides_the_target_and_stays_is_never_published(stage):
    stage.play(lambda t: [TARGET, LOOK_ALIKE._replace(column=500 - 205 * t)], 4)
    hiding = LOOK_ALIKE._replace(column=295)
    assert stage.play([TARGET, hiding], 20).state == State.LOST
    assert all(one.box[3] - one.box[1] < 130 for a in stage.answers for one in a.referred)
    answer = stage.play(lambda t: [TARGET, hiding._replace(column=295 + 200 * t)], 5)
    assert (published(stage), columns(answer)) == ({1}, [300])


def test_a_target_who_never_returns_stays_lost_whoever_else_fits(stage):
    stage.play([], 2)
    del stage.answers[:]
    stage.play([Block(300, "black", trousers=(230, 230, 230))], 15)
    assert {(answer.state, answer.referred) for answer in stage.answers} == {(State.LOST, ())}


def test_the_target_is_found_again_long_after_anyone_else_would_be_forgotten():
    stage = Stage(Follow(BLACK), **{"identity.memory_s": 1, "identity.max_people": 0})
    stage.play([TARGET], 3)
    assert stage.play([Block(700, "red")], 15).state == State.LOST
    assert ids(stage.play([Block(700, "red"), Block(100, "black", 100)], 3)) == [1]


def test_the_nearest_person_stays_the_same_person():
    stage = Stage("the nearest person", max_referred=1)
    stage.play([TARGET, Block(700, "red", 70)], 2)
    assert columns(stage.play(lambda t: [TARGET, Block(700, "red", 70 + int(110 * t))], 4)) == [300]
    stage.ask("the nearest person")
    assert columns(stage.play([TARGET, Block(700, "red", 180)], 2)) == [700]


@pytest.mark.parametrize("frames_to_double", [10, 4])
def test_the_lock_holds_when_only_legs_show(stage, frames_to_double):
    def close(image):
        """Enlarge the picture about the knees, until the coat is out of it."""
        zoom = min(1 + len(stage.answers) / frames_to_double, 4.0)
        warp = np.array([[zoom, 0, 320 * (1 - zoom)], [0, zoom, 135 - 135 * zoom]])
        return cv2.warpAffine(image, warp, (1000, 200), flags=cv2.INTER_NEAREST)

    stage.play([TARGET], 5, light=close)
    assert all(ids(answer) == [1] for answer in stage.answers)
    assert stage.answers[-1].referred[0].box[1] < 1


def test_a_locked_person_costs_the_lvlm_nothing(stage):
    calls = stage.calls
    stage.play([TARGET, Block(700, "red")], 20)
    assert stage.calls == calls


def test_a_box_with_nobody_in_it_takes_nobody_who_comes_there_later():
    stage = Stage(Follow(box=TARGET.box))
    stage.play([Block(700, "red")], 2)
    answer = stage.play([TARGET], 2)
    assert (answer.state, published(stage)) == (State.NO_MATCH, set())


def test_requests_about_one_person():
    people = [Block(200, "red", 150), Block(500, "red"), Block(800, "blue", 170)]
    stage = Stage("all people")
    number = {round(one.box[0], -1): one.id for one in stage.play(people, 2).referred}
    with pytest.raises(OrmotError, match="no one person has been chosen"):
        stage.ask("keep following him")
    for request, column in [
        ("follow me", 800),
        ("follow me, I'm wearing a red coat", 200),
        ("not him, the other one", 500),
        ("keep following him", 500),
        ("stop", None),
        ("the same person as before", 500),
        (f"#{number[800]}", 800),
    ]:
        stage.ask(request)
        assert columns(stage.play(people, 2)) == [column] * bool(column), request


def test_a_weak_match_is_tracked_but_never_locked_on(monkeypatch):
    monkeypatch.setattr("support.painted._said", lambda crop, phrase: 1.0)
    assert Stage("someone in red").play([Block(200, "red")], 3).referred
    answer = Stage(Follow("someone in red")).play([Block(200, "red")], 3)
    assert (answer.state, answer.referred) == ("searching", ())


def test_a_box_on_someone_hidden_does_not_take_whoever_stands_in_front():
    stage = Stage(Follow(box=TARGET._replace(column=315).box, frame=5))
    assert stage.play([TARGET], 3).state == State.NO_MATCH
    assert not published(stage)


def test_a_box_on_a_track_that_has_just_jumped_locks_on_the_one_in_it_and_never_the_other():
    stage, stranger = Stage(Follow(box=TARGET.box, frame=31)), TARGET._replace(coat="white")
    stage.play([TARGET], 3)
    assert columns(stage.play([stranger], 0.2)) == [300]
    assert columns(stage.play([stranger, TARGET._replace(column=700)], 5)) == [300]
    assert len(published(stage)) == 1
