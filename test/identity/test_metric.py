"""What is learnt on the spot about which differences count."""

import pickle

import numpy as np

from ormot_ros.frame import unit
from ormot_ros.identity.gallery import Appearance, Gallery, Sample
from ormot_ros.identity.lineup import Lineup
from ormot_ros.identity.metric import Metric
from ormot_ros.identity.presence import Presence
from ormot_ros.scoring.observation import Observation

COLOUR = unit(np.ones(1872))
HER, HIM, PASSER_BY, GRASS = np.eye(32)[:4]


def gallery(embedding):
    result = Gallery()
    result.add(Appearance(COLOUR, embedding, 3))
    return result


def best(metric):
    lineup = Lineup({1: gallery(HER), 2: gallery(HIM + 2 * GRASS)}, metric)
    cues = lineup.cues(Appearance(COLOUR, HER + 2 * GRASS, 3), Presence())
    return max(cues, key=lambda key: cues[key]["embedding"])


def watch(hidden):
    metric, known = Metric(), gallery(PASSER_BY)
    for share in np.linspace(-1, 1, 200):
        metric.learn(Sample(Observation(0, 1, COLOUR), PASSER_BY + share * GRASS, hidden), known)
    return metric


def test_the_ground_stops_counting_once_someone_has_walked_on_and_off_it():
    assert best(Metric()) == 2
    assert best(watch(hidden=0)) == 1


def test_nothing_is_learnt_from_someone_hidden():
    assert best(watch(hidden=0.9)) == 2


def test_a_picture_that_never_changes_leaves_the_angles_as_they_were():
    metric, known = Metric(), gallery(HER)
    for _ in range(100):
        metric.learn(Sample(Observation(0, 1, COLOUR), HER, 0), known)
    np.testing.assert_allclose(unit(metric.whiten(HER + HIM)), unit(HER + HIM))


def test_it_stops_growing_although_nobody_is_compared():
    metric, known, sizes = Metric(), gallery(HER), []
    for _ in range(2):
        for _ in range(6000):
            metric.learn(Sample(Observation(0, 1, COLOUR), HIM, 0), known)
        sizes.append(len(pickle.dumps(metric)))
    assert sizes[1] <= sizes[0]
