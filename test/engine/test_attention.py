"""Each pass looks at the people who may be meant, and sweeps a part of the rest."""

from dataclasses import replace

import numpy as np
import pytest
from support import painted
from support.painted import Block
from support.stage import Stage, columns

from ormot_ros import Follow
from ormot_ros.engine.attention import Attention
from ormot_ros.engine.jobs import DetectionJob
from ormot_ros.engine.perception import _in_focus
from ormot_ros.geometry import tiles
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.settings import Settings
from ormot_ros.tracking.track import Detections

RING = Ring(1000, 200)
PLAN = tiles.plan(RING, aspect=1.2, overlap=0.3)
RED, BLUE, WHITE = Block(80, "red"), Block(440, "blue"), Block(800, "white")


class Tiled:
    """The painted detector, behind the real choice of tiles."""

    def __init__(self):
        self.tiles, self._see = [], painted.Perception.__call__

    def plan(self, ring):
        return PLAN

    def detect(self, image, ring, plan, threshold):
        self.tiles.append(len(plan))
        return self._all.boxes, self._all.scores

    def __call__(self, job):
        self._all = found = self._see(None, job)
        if not isinstance(job, DetectionJob):
            return found
        seen = _in_focus(self, job, RING)
        found = replace(found, region=seen.region, fragments=seen.fragments)
        return found.only(found.covers(RING, found.boxes))


@pytest.fixture
def detector(monkeypatch):
    tiled = Tiled()
    monkeypatch.setattr(painted, "Perception", lambda _: tiled)
    return tiled


@pytest.mark.parametrize("wanted", ["someone in red", Follow("someone in red")])
def test_the_target_is_seen_in_every_pass_and_the_others_keep_their_ids(detector, wanted):
    stage = Stage(wanted)
    stage.play([RED, BLUE, WHITE], 3)
    ids, detector.tiles = [person.id for person in stage.result.people], []
    for _ in range(40):
        assert columns(stage.play([RED, BLUE, WHITE], 0.1)) == [80]
        assert [person.id for person in stage.result.people] == ids
    assert len(detector.tiles) == 20
    assert max(detector.tiles) <= len(PLAN) / 2


def test_a_newcomer_is_found_and_whoever_left_is_dropped_within_a_second(detector):
    stage = Stage("someone in white")
    stage.play([RED, BLUE], 3.1)
    stage.play([RED, WHITE], 1)
    assert [round(person.box[0], -1) for person in stage.result.people] == [80, 800]


def test_a_sentence_about_motion_has_everyone_watched(detector):
    Stage("people who are walking").play([RED, BLUE, WHITE], 2)
    assert min(detector.tiles) >= 3


@pytest.mark.parametrize("left", np.arange(0, 1000, 37))
@pytest.mark.parametrize("width", [30, 150])
def test_the_chosen_tiles_show_a_box_wherever_it_is(left, width):
    box = as_boxes([left, 20, left + width, 180])
    chosen = tiles.holding(RING, PLAN, box + np.array([-4, 0, 4, 0]))
    assert len(chosen) <= (1 if width == 30 else 3)
    assert RING.covered(box, tiles.region(RING, chosen)).sum() == pytest.approx(1)


@pytest.mark.parametrize("column", range(100, 900, 55))
def test_someone_broad_is_found_wherever_tiles_meet(detector, column):
    stage = Stage("someone in red")
    stage.play([], 1.1)
    assert columns(stage.play([Block(column, "red", 196)], 1.6)) == [round(column, -1)]


def test_a_detector_that_falls_behind_gets_short_passes():
    attention, shares = Attention(RING), []
    for second, is_late in enumerate([False, True, True, False]):
        focus = attention.focus({}, second, Settings())
        shares.append(focus and focus.share)
        attention.note(Detections(as_boxes([]), np.zeros(0)), is_late=is_late)
    assert shares == [None, 1, 0.25, 0.25]
