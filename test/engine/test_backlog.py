"""On a machine too slow for the crowd, passes stay short and the likeliest people go first."""

import numpy as np
import pytest
from support.painted import PAINTS, Block
from support.stage import Stage, columns
from support.tiled import Tiled

from ormot_ros import Follow
from ormot_ros.engine import search

CROWD = [Block(40 + 90 * at, coat) for at, coat in enumerate(["blue", "black"] * 4 + ["red"])]


@pytest.fixture
def detector(monkeypatch):
    monkeypatch.setattr(search, "Hunch", lambda *_: lambda coat: 3 * coat[2])
    return Tiled.installed(monkeypatch)


def slow(wanted, **changes):
    stage = Stage(wanted, **changes)
    stage.detector.lag = 3
    return stage


def coats(crops):
    return [next(name for name, paint in PAINTS.items() if (c[5, 5] == paint).all()) for c in crops]


def test_the_likeliest_person_is_encoded_first_and_everyone_once(detector):
    slow("someone in red").play(CROWD, 8)
    assert coats(detector.crops)[0] == "red"
    assert sorted(coats(detector.crops)) == sorted(each.coat for each in CROWD)


def test_nobody_waits_for_ever_behind_likelier_people(detector):
    stage = slow("someone in red")
    for turn in range(30):
        stage.play([CROWD[0], *(Block(300 + 70 * at + turn, "red") for at in range(9))], 1.5)
        for person in stage.engine.world.visible[1:]:
            person.memory.features.clear()
    assert "blue" in coats(detector.crops)


def test_passes_go_on_between_the_encoders_turns_and_leave_newcomers_to_it(detector):
    stage = slow("someone in white")
    stage.play(CROWD, 2.5)
    assert len(detector.crops) < len(CROWD)
    assert len(detector.jobs) >= 3
    assert not detector.jobs[-1].wants_features
    assert np.count_nonzero(detector.jobs[-1].needs) == 0


def test_bystanders_take_no_windows_and_keep_their_ids(detector):
    stage = slow("someone in white")
    stage.play(CROWD, 2)
    ids = [person.id for person in stage.result.people]
    stage.play(CROWD, 10)
    assert [person.id for person in stage.result.people] == ids
    assert len(ids) == len(CROWD)
    assert not any(len(job.focus.boxes) for job in detector.jobs)


def test_the_encoder_rests_once_someone_is_locked(detector):
    stage = slow(Follow(box=CROWD[0].box))
    assert columns(stage.play(CROWD, 2)) == [40]
    detector.crops = []
    stage.play(CROWD, 4)
    assert detector.crops == []


@pytest.mark.parametrize("changes", [{"appearance.weight": 0.5}, {"appearance.encoder": "lvlm"}])
def test_a_feature_that_needs_more_than_the_crop_is_taken_in_the_pass(detector, changes):
    slow("someone in red", **changes).play(CROWD, 4)
    assert detector.crops == []
    assert all(job.wants_features for job in detector.jobs)


def test_a_large_frames_crops_are_shrunk_as_the_detector_sees_them(detector):
    slow("someone in red", **{"detector.megapixels": 0.15}).play(CROWD, 3)
    assert coats(detector.crops)[0] == "red"
    assert len(detector.crops[0]) == pytest.approx(CROWD[0].height * 0.75**0.5, abs=3)
