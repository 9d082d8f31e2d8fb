from dataclasses import replace

import cv2
import numpy as np
import pytest

from ormot_ros.geometry.ring import Ring, as_boxes, centres
from ormot_ros.settings import Settings
from ormot_ros.tracking.colour import signatures
from ormot_ros.tracking.flow import Grey
from ormot_ros.tracking.track import Detections
from ormot_ros.tracking.tracker import RingTracker

RING = Ring(1000, 200)
PERIOD_S = 1 / 15


def tracker_with(**changes):
    return RingTracker(replace(Settings().tracking, **changes), RING)


def at(*columns, **looks):
    boxes = RING.normalise([[x, 40, x + 40, 160] for x in columns])
    return Detections(boxes, np.ones(len(boxes)), **looks)


def step(tracker, frame, found, turn_px=0.0):
    tracker.predict(frame * PERIOD_S, turn_px=turn_px)
    return {match.row: match.track.id for match in tracker.update(found)}


def picture(column):
    noise = np.random.default_rng(1).integers(0, 255, (120, 40, 3), np.uint8)
    image = np.full((200, 1000, 3), 128, np.uint8)
    image[40:160, :40] = cv2.GaussianBlur(noise, (0, 0), 1.5)
    return Grey.of(np.roll(image, column, axis=1), RING)


def misplacement(tracker, column):
    [track] = tracker.visible()
    return abs(RING.shortest(centres(track.box)[0] - (column + 20)))


@pytest.mark.parametrize("speed", [6, -6])
def test_an_id_survives_the_seam(speed):
    tracker = tracker_with()
    assert {step(tracker, n, at(speed * (n - 15)))[0] for n in range(30)} == {1}
    assert 0 <= tracker.visible()[0].box[0] < RING.width


def test_people_who_cross_keep_their_ids():
    tracker = tracker_with()
    for n in range(40):
        ids = step(tracker, n, at(400 + 5 * n, 600 - 5 * n))
    assert ids == {0: 1, 1: 2}


def test_flow_carries_a_person_over_the_seam_between_detections():
    tracker = tracker_with()
    tracker.predict(0, picture(950), 0.0)
    tracker.update(at(950))
    for n in range(1, 20):
        tracker.predict(n * PERIOD_S, picture(950 + 4 * n), 0.0)
    assert misplacement(tracker, 950 + 4 * 19) < 3


@pytest.mark.parametrize("late_frames", [1, 10, 30])
def test_late_detections_are_matched_to_their_own_frame_and_carried_to_now(late_frames):
    tracker = tracker_with()
    tracker.predict(0, picture(100), 0.0)
    tracker.hold()
    for n in range(1, late_frames + 1):
        tracker.predict(n * PERIOD_S, picture(100 + 2 * n), 0.0)
    tracker.update(at(100))
    assert misplacement(tracker, 100 + 2 * late_frames) < 4


def test_someone_hidden_is_withdrawn_and_gets_their_id_back():
    tracker = tracker_with()
    for n in range(60):
        step(tracker, n, at(300) if n < 20 else at())
    assert tracker.visible() == []
    assert step(tracker, 60, at(305)) == {0: 1}


def test_an_id_is_not_given_back_after_its_lifetime():
    tracker = tracker_with(max_age_s=1.0)
    for n in range(60):
        step(tracker, n, at(300) if n < 20 else at())
    assert step(tracker, 60, at(300)) == {0: 2}


def test_tracks_are_withdrawn_when_the_detector_falls_silent():
    tracker = tracker_with()
    step(tracker, 0, at(300))
    tracker.predict(4.9)
    assert len(tracker.visible()) == 1
    tracker.predict(5.1)
    assert tracker.visible() == []


@pytest.mark.parametrize("is_told", [True, False])
def test_ids_survive_a_sudden_turn_whether_or_not_it_is_measured(is_told):
    tracker, columns = tracker_with(), np.array([100, 150, 200, 480, 700, 860])
    for n in range(30):
        turn = 28.0 if n >= 10 else 0.0
        columns = columns + turn
        ids = step(tracker, n, at(*columns), turn if is_told else None)
    assert ids == {row: row + 1 for row in range(6)}


def test_colours_tell_who_came_back():
    def seen(*people):
        image = np.zeros((200, 1000, 3), np.uint8)
        for column, colour in people:
            image[40:160, column : column + 40] = colour
        found = at(*(column for column, _ in people))
        return replace(found, colours=signatures(image, RING, found.boxes))

    tracker, red, blue = tracker_with(), (0, 0, 200), (200, 0, 0)
    for n in range(60):
        step(tracker, n, seen((300, red), (350, blue)) if n < 30 else seen())
    assert step(tracker, 60, seen((300, blue), (350, red))) == {0: 2, 1: 1}


def test_the_papers_association_goes_by_appearance_alone_and_keeps_the_boxes():
    tracker = tracker_with(association="appearance", coast_s=0.0)
    step(tracker, 0, at(100, 600, features=np.eye(2)))
    assert step(tracker, 1, at(101, 601, features=np.eye(2)[::-1])) == {0: 2, 1: 1}
    boxes = as_boxes([track.box for track in tracker.visible()])
    assert boxes.tolist() == at(601, 101).boxes.tolist()


def test_oc_sort_gives_steady_ids():
    tracker = tracker_with(association="ocsort")
    ids = [step(tracker, n, at(100 + 2 * n, 600 - 2 * n)) for n in range(20)]
    assert sorted(ids[5].values()) == [1, 2]
    assert all(each == ids[5] for each in ids[5:])


def test_someone_who_comes_nearer_keeps_growing_between_detections():
    tracker = tracker_with()
    for frame in range(74):
        tracker.predict(frame * PERIOD_S, turn_px=0.0)
        height = 50 * np.exp(0.25 * frame * PERIOD_S)
        if frame % 6 == 0 and frame < 70:
            box = [500 - height / 6, 100 - height / 2, 500 + height / 6, 100 + height / 2]
            tracker.update(Detections(as_boxes(box), np.ones(1)))
    [track] = tracker.visible()
    # The last detection is 11% shorter.
    assert track.box[3] - track.box[1] == pytest.approx(height, rel=0.07)


@pytest.mark.parametrize(
    ("column", "score", "count"), [(318, 0.98, 1), (318, 1, 2), (335, 0.98, 2)]
)
def test_an_unsure_second_box_of_someone_starts_no_track(column, score, count):
    tracker = tracker_with()
    step(tracker, 0, at(300))
    step(tracker, 1, replace(at(300, column), scores=np.array([1, score])))
    assert len(tracker.tracks) == count
