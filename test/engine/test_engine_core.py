"""The engine's logic, with painted people in place of the models."""

import numpy as np
import pytest

from ormot_ros.engine.choice import choose
from ormot_ros.engine.core import Engine
from ormot_ros.engine.jobs import DetectionJob, TextJob, Verdicts
from ormot_ros.engine.throttle import Throttle
from ormot_ros.errors import OrmotError
from ormot_ros.frame import Frame
from ormot_ros.geometry.ring import Ring
from ormot_ros.language.reader import read
from ormot_ros.result import State
from ormot_ros.scoring.evidence import Context, Evidence
from ormot_ros.scoring.likeness import prompts
from ormot_ros.scoring.memory import Memory
from ormot_ros.scoring.observation import Measurement, Observation
from ormot_ros.settings import Settings
from ormot_ros.tracking.colour import signatures
from ormot_ros.tracking.track import Detections

RING = Ring(1000, 200)
PAINTS = {"red": (0, 0, 220), "blue": (220, 0, 0), "door": (0, 220, 0), "stairs": (0, 220, 220)}
PAIR = {200: "red", 600: "blue"}


class Stage:
    """Steps an engine. Its LVLM says Yes when the crop holds the paint that the phrase names."""

    def __init__(self, sentence, **changes):
        self.engine = Engine(Settings().changed(changes), self, self)
        self.engine.ask(0, read(sentence))
        self.stamp_s, self.calls, self.unanswered = 0.0, 0, []

    def play(self, people, seconds, *, scenery=None, lvlm=True):
        image = np.full((200, 1000, 3), 90, np.uint8)
        for column, paint in (scenery or {}).items():
            image[40:160, column : column + 30] = PAINTS[paint]
        for column, paint in people.items():
            image[40:160, column : column + 40] = PAINTS[paint]
        boxes = RING.normalise([[x, 40, x + 40, 160] for x in people])
        self.lvlm = lvlm
        self.found = Detections(boxes, np.ones(len(boxes)), signatures(image, RING, boxes))
        for _ in range(max(1, round(seconds * 10))):
            self.stamp_s += 0.1
            [answer] = self.engine.step(Frame(0, self.stamp_s, image)).answers
        return answer

    def is_free(self):
        return True

    def submit(self, request):
        if isinstance(request.job, DetectionJob):
            request.accept(self.found)
        elif isinstance(request.job, TextJob):
            request.accept({phrase: np.zeros((1, 1)) for phrase in request.job.phrases})
        else:
            self.unanswered.append(request)
            if self.lvlm:
                self.answer()

    def answer(self):
        while self.unanswered:
            request = self.unanswered.pop()
            self.calls += 1
            rows = [[verdict(c, text) for text in request.job.phrases] for c in request.job.crops]
            request.accept(Verdicts(np.array(rows)))


def verdict(crop, phrase):
    shown = any((crop == v).all(axis=2).any() for k, v in PAINTS.items() if k in phrase)
    return 4.0 if shown else -4.0


def ids(answer):
    return [person.id for person in answer.referred]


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
    stage.engine.ask(0, read("the person in a blue coat"))
    stage.answer()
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
def test_a_match_is_renewed_before_it_runs_out(trust_s):
    stage = Stage("the person in a red coat", **{"grounding.trust_s": trust_s})
    assert all(ids(stage.play(PAIR, 0.5)) == [1] for _ in range(4 * trust_s))


def test_belief_does_not_pass_to_a_stranger_in_the_same_place():
    stage = Stage("the person in a red coat")
    stage.play({200: "red"}, 2)
    assert ids(stage.play({200: "blue"}, 1.5, lvlm=False)) == []


@pytest.mark.parametrize("jump_s", [-2.0, 100.0])
def test_a_jump_in_time_starts_afresh_and_reuses_no_id(jump_s):
    stage = Stage("the person in a red coat")
    stage.play(PAIR, 2)
    stage.stamp_s += jump_s
    assert ids(stage.play(PAIR, 1)) == [3]


@pytest.mark.parametrize(
    ("places", "expected"),
    [(("door", "stairs"), [1]), (("stairs", "door"), []), (("stairs", "stairs"), [])],
)
def test_steps_are_judged_with_their_surroundings_and_in_order(places, expected):
    stage = Stage("people who push open the door and then go up the stairs")
    for place in places:
        answer = stage.play({200: "red"}, 3, scenery={270: place})
    assert ids(answer) == expected


def test_an_oversized_frame_is_refused():
    with pytest.raises(OrmotError, match="7680"):
        Stage("").engine.step(Frame(0, 0.0, np.zeros((10, 8000, 3), np.uint8)))


def test_a_follower_keeps_to_one_person_until_another_is_clearly_better():
    assert choose({1: 0.80, 2: 0.85}, {1}, threshold=0.5, most=1) == [1]
    assert choose({1: 0.55, 2: 0.97}, {1}, threshold=0.5, most=1) == [2]
    assert choose({1: 0.80, 2: 0.85, 3: 0.45}, {1}, threshold=0.5, most=0) == [2, 1]


@pytest.mark.parametrize(("frame_hz", "rate_hz"), [(15, 7.5), (10, 7.5), (15, 2), (7, 7.5)])
def test_the_throttle_keeps_its_rate(frame_hz, rate_hz):
    throttle, calls = Throttle(), 0
    for frame in range(20 * frame_hz):
        if throttle.is_due(frame / frame_hz, rate_hz):
            throttle.spend(frame / frame_hz, rate_hz)
            calls += 1
    assert calls == pytest.approx(20 * min(frame_hz, rate_hz), abs=1)


@pytest.mark.parametrize(("is_small", "is_asked"), [(True, False), (False, True)])
def test_clip_rules_someone_out_only_for_a_small_lvlm(is_small, is_asked):
    query, observation = read("a juggler"), Observation(0.0, 1.0, None)
    memory = Memory()
    memory.features.append(Measurement(observation, np.array([1.0, 0.0])))
    vectors = np.array([[0.0, 1.0] if "juggler" in p else [1.0, 0.0] for p in prompts("a juggler")])
    evidence = Evidence(query, memory)
    evidence.review(0.0, None, Context({"a juggler": vectors}, np.array([1.0, 0.0]), 30, is_small))
    assert (evidence.urgency > 0, not evidence.looks) == (is_asked, is_asked)
