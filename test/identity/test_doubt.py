"""A track that goes over to someone else, with no gap to give it away."""

import numpy as np
import pytest
from support.painted import Block, paint

from ormot_ros.frame import unit
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.identity.gallery import Sample
from ormot_ros.identity.identity import Identity
from ormot_ros.identity.presence import Presence
from ormot_ros.identity.registry import Registry
from ormot_ros.scoring.observation import Observation
from ormot_ros.scoring.scorers import Scorers
from ormot_ros.settings import Settings
from ormot_ros.tracking.colour import signatures
from ormot_ros.tracking.track import Detections
from ormot_ros.tracking.tracker import RingTracker

RING, PERSON = Ring(1000, 200), Block(200, "red")
BOX, HERS, OTHER = as_boxes(PERSON.box), *np.eye(2)


class OneTrack:
    """The real tracker and registry, on one box that never moves."""

    def __init__(self):
        settings, self._stamp_s = Settings(), 0.0
        self._registry = Registry(settings.identity, Scorers())
        self._tracker = RingTracker(settings.tracking, RING, self._registry.ids)

    def see(self, likeness, *, coat="red", hidden=0.0):
        self._stamp_s += 0.2
        [colour] = signatures(paint(PERSON._replace(coat=coat)), RING, BOX)
        embedding = unit(likeness * HERS + np.sqrt(1 - likeness**2) * OTHER)
        self._tracker.predict(self._stamp_s)
        [match] = self._tracker.update(Detections(BOX, np.ones(1)))
        sample = Sample(Observation(self._stamp_s, 1.0, colour), embedding, hidden)
        self._registry.update(self._tracker, {match: sample}, self._new, self._stamp_s)
        return self._registry.of(match.track)

    def miss(self):
        self._stamp_s += 0.2
        self._tracker.predict(self._stamp_s)
        self._tracker.update(Detections(BOX[:0], np.ones(0)))
        self._registry.update(self._tracker, {}, self._new, self._stamp_s)

    def _new(self, track):
        return Identity(track, None)


@pytest.fixture
def track():
    track = OneTrack()
    for _ in range(10):
        track.see(1.0)
    return track


def test_a_doubt_ends_soon_if_the_person_looks_as_before(track):
    assert track.see(1.0, hidden=0.6).doubt
    *_, person = (track.see(1.0) for _ in range(3))
    assert (person.id, person.doubt) == (1, None)


def test_a_box_that_slides_onto_a_stranger_does_not_pass_the_id_on(track):
    track.see(1.0, hidden=0.6)
    for likeness in (1.0, 1.0, *[0.0] * 15):
        person = track.see(likeness)
    assert person.id == 2


def test_a_stranger_in_other_colours_is_not_confirmed_for_a_moment(track):
    assert not track.see(0.7, coat="white").is_confirmed


@pytest.mark.parametrize(("likeness", "id"), [(1.0, 1), (0.0, 2)])
def test_whoever_ends_up_with_a_track_was_not_seen_in_its_gap(track, likeness, id):
    start_s = track.see(1.0, hidden=0.6).doubt.since_s
    for _ in range(20):
        track.miss()
    *_, person = (track.see(likeness) for _ in range(6))
    assert person.id == id
    assert not person.gallery.presence.overlaps(Presence([(start_s, start_s + 4)]))
    assert person.gallery.presence.overlaps(Presence([(start_s + 4, start_s + 6)]))
