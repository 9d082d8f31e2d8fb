"""The package's weights, and the evidence that they weigh."""

from dataclasses import replace

import numpy as np
import pytest

from ormot_ros.errors import OrmotError
from ormot_ros.geometry.ring import Ring
from ormot_ros.language.reader import read
from ormot_ros.scoring.cues import Others, TextVectors, encoder_cues
from ormot_ros.scoring.evidence import Context, Evidence
from ormot_ros.scoring.memory import Memory
from ormot_ros.scoring.observation import Observation
from ormot_ros.scoring.scorers import AtItsWord, Fitted, Scorers
from ormot_ros.scoring.timeline import Timeline

ENCODER, LVLM = "siglip2-768-16-224", "smolvlm-500m"
STEPS = read("people who open a door and then sit down")
LOOK = read("a juggler")
ALONE = Others(np.zeros(0), np.zeros(0))


def person(fit):
    """Give the memory of one view, whose feature has that cosine with every phrase."""
    memory, seen = Memory(), Observation(0.0, 1.0, None)
    memory.offer(seen, np.zeros((99, 99, 3), np.uint8), Ring(99, 99), np.array([9.0, 9, 40, 90]))
    memory.add_feature(seen, np.array([fit, 0.1, np.sqrt(0.99 - fit**2)]))
    return memory


def context(scorer):
    phrases = dict.fromkeys(LOOK.looks + STEPS.steps, np.array([1.0, 0, 0]))
    vectors = TextVectors(ENCODER, phrases, np.array([[0.8, 0.6, 0]]) * [1, 0.3, 1])
    return Context(scorer, vectors, lambda _: ALONE, 30.0, 0.5)


@pytest.mark.parametrize("encoder", [ENCODER, "clip-512-32-224"])
@pytest.mark.parametrize("lvlm", [LVLM, "smolvlm-256m"])
def test_todays_and_the_released_models_have_a_scorer(encoder, lvlm):
    assert isinstance(Scorers().of(encoder, lvlm), Fitted)


@pytest.mark.parametrize(("lvlm", "is_asked"), [(LVLM, False), ("a capable one", True)])
def test_the_encoder_rules_someone_out_only_where_a_scorer_was_fitted(lvlm, is_asked):
    evidence = Evidence(LOOK, person(0.0))
    evidence.review(0.0, None, context(Scorers().of(ENCODER, lvlm)))
    assert (evidence.wanted is not None, not evidence.looks) == (is_asked, is_asked)


@pytest.mark.parametrize(("log_odds", "matches"), [(3.0, True), (-9.0, False)])
def test_nobody_matches_until_the_lvlm_agrees(log_odds, matches):
    evidence, fitted = Evidence(LOOK, person(0.13)), context(Scorers().of(ENCODER, LVLM))
    evidence.review(0.0, None, fitted)
    assert not evidence.looks
    evidence.add(evidence.wanted.observation, np.array([log_odds]))
    evidence.review(0.0, None, fitted)
    assert (evidence.looks["a juggler"] > 0.5) == matches


def test_a_small_lvlms_yes_alone_makes_no_step():
    def beliefs(scorer, fit):
        memory = person(fit)
        timeline, [view] = Timeline(STEPS, memory), memory.views
        timeline.add_feature(view, memory.features[0].values, context(scorer))
        for wanted in timeline.wanted(context(scorer)):
            timeline.add_verdict(wanted, np.array([3.0, 3.0]), context(scorer))
        return [belief > 0.5 for [(_, belief)] in timeline.steps.values()]

    fitted = Scorers().of(ENCODER, LVLM)
    assert beliefs(fitted, 0.0) == [False, False]
    assert beliefs(fitted, 0.13) == beliefs(AtItsWord(), 0.0) == [True, True]


def test_someone_is_measured_against_the_others_if_there_are_any():
    vectors, feature = context(None).vectors, np.array([0.1, 0, 0.99])
    alone = encoder_cues(feature, ALONE, vectors, "a juggler")
    assert (alone["behind"], alone["lead"]) == (0, 0)
    rival = np.array([[0.13, 0, 0.99]])
    cues = encoder_cues(feature, Others(rival, rival), vectors, "a juggler")
    assert (cues["behind"], cues["lead"]) == pytest.approx((3, -0.2))


@pytest.mark.parametrize("content", [None, "", "[]", '{"scorers": [{}]}'])
def test_a_bad_weights_file_is_refused_by_name(tmp_path, content):
    if content is not None:
        (tmp_path / "mine.json").write_text(content)
    with pytest.raises(OrmotError, match=r"grounding\.weights: .*mine\.json"):
        Scorers(str(tmp_path / "mine.json"))


def test_the_lvlm_is_not_asked_where_its_yes_would_change_nothing():
    def wanted(memory, after):
        evidence = Evidence(LOOK, memory)
        evidence.review(0.0, None, context(Fitted({"bias": 0.0}, after)))
        return evidence.wanted is not None

    unencoded = person(0.13)
    unencoded.features.clear()
    assert wanted(person(0.13), {"bias": -2.0, "verdict": 1.0})
    assert not wanted(person(0.13), {"bias": -5.0, "verdict": 1.0})
    assert not wanted(unencoded, {"bias": -2.0, "verdict": 1.0})


def test_the_richest_weights_that_have_their_cues_say_who_is_who():
    colours = {"colour": 0.85, "colour lead": 0.05}
    alike, unlike = ({"embedding": e, "embedding lead": e - 0.4} for e in (0.75, 0.3))
    odds = [Scorers().same_person(colours | more) for more in (unlike, {}, alike)]
    assert odds[0] < -2 < odds[1] < 2 < odds[2]


@pytest.mark.parametrize(("bias", "verdict", "is_wanted"), [(-2.5, 3.0, True), (3.0, 0.5, False)])
def test_a_second_view_is_wanted_while_the_belief_is_unsure(bias, verdict, is_wanted):
    memory = person(0.13)
    [view] = memory.views
    memory.views.append(replace(view, observation=replace(view.observation)))
    evidence = Evidence(LOOK, memory)
    evidence.add(view.observation, np.array([verdict]))
    evidence.review(0.0, None, context(Fitted({"bias": 0.0}, {"bias": bias, "verdict": 1.0})))
    assert (evidence.wanted is not None) == is_wanted


def test_a_verdict_still_counts_once_the_encoder_has_lost_hope():
    evidence = Evidence(LOOK, memory := person(0.13))
    evidence.add(memory.views[0].observation, np.array([4.0]))
    evidence.review(0.0, None, context(Fitted({"bias": -3.0}, {"bias": -2.0, "verdict": 1.0})))
    assert evidence.looks == {"a juggler": pytest.approx(0.88, abs=0.01)}
