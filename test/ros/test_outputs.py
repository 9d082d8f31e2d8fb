"""What the node publishes."""

import math
import threading
import time
from dataclasses import replace
from itertools import repeat

import numpy as np
import pytest
from ormot_ros.msg import People
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Header
from support.ros_rig import BYSTANDER, WALKER, picture, rig
from vision_msgs.msg import Detection3DArray
from visualization_msgs.msg import Marker, MarkerArray

from benchmarks.probe import raw, stamp_ns, until
from ormot_ros.io.images import decode
from ormot_ros.result import Answer, Location, State
from ormot_ros.ros import debug_image, messages

FRAME = raw(picture(640, 160))


def meaning(person):
    return Answer("someone", 1, State.TRACKING, (person,), {person.id: 0.9})


def test_one_frame_on_every_topic():
    settings = {"camera__height_m": 1.0, "camera__frame_id": "mast", "node__debug_width": 320}
    with rig(description="the walker", **settings) as node, node.probe.camera() as camera:
        solid = node.probe.listen("ormot/tracks_3d", Detection3DArray)
        drawn = node.probe.listen("ormot/markers", MarkerArray)
        debug = node.probe.listen("ormot/debug_image/compressed", CompressedImage)
        with camera.playing(repeat(FRAME), 15):
            tracks, tracks_3d = node.probe.tracks.wait(), solid.wait()
            people, markers, image = node.probe.people.wait(), drawn.wait().markers, debug.wait()

    (track,) = tracks.detections
    centre, hypothesis = track.bbox.center.position, track.results[0].hypothesis
    assert (tracks.header.frame_id, track.header) == ("camera", tracks.header)
    assert (track.id, hypothesis.class_id, hypothesis.score) == ("7", "person", 0.9)
    assert (centre.x, centre.y, track.bbox.size_x, track.bbox.size_y) == (20, 24, 20, 32)

    (body,) = tracks_3d.detections
    position = body.bbox.center.position
    assert (tracks_3d.header.frame_id, body.id, body.bbox.size.z) == ("mast", "7", 1.8)
    expected = (4 * math.cos(0.5), 4 * math.sin(0.5), -0.1)
    assert (position.x, position.y, position.z) == pytest.approx(expected)
    assert body.bbox.center.orientation.z == pytest.approx(math.sin(math.pi / 4))

    assert (people.state, people.description) == (People.TRACKING, "the walker")
    summary = [(p.id, p.referred, p.belief, p.range_m) for p in people.people]
    assert summary == [("7", True, 0.9, 4.0), ("3", False, 0.1, 2.0)]

    assert markers[0].action == Marker.DELETEALL
    assert {m.id: m.text for m in markers if m.ns == "label"} == {7: "7: the walker", 3: "3"}
    assert [m.id for m in markers if m.ns == "heading"] == [7]
    assert decode(image).shape == (80, 320, 3)


def test_the_messages_name_every_state():
    assert all(getattr(People, state.name) == state.value for state in State)


def test_the_covariance_lies_along_the_line_of_sight():
    (body,) = messages.tracks_3d(Header(), meaning(WALKER), 1.0).detections
    ground = body.results[0].pose.covariance.reshape(6, 6)[:2, :2]
    along = np.array([math.cos(0.5), math.sin(0.5)])
    across = np.array([-along[1], along[0]])
    assert ground @ along == pytest.approx(0.4**2 * along)
    assert ground @ across == pytest.approx((4 * 0.02) ** 2 * across)


def test_without_metres_there_is_a_bearing_and_no_invented_range():
    person = replace(BYSTANDER, location=Location(1.0, 0.02))
    assert not messages.tracks_3d(Header(), meaning(person), 0.0).detections
    (published,) = messages.people(Header(), [person], meaning(person)).people
    assert published.bearing_rad == 1.0
    assert np.isnan([published.range_m, *published.velocity_m_s]).all()


def test_a_centre_past_the_seam_comes_round_to_the_left():
    person = replace(WALKER, box=(95.0, 0.0, 115.0, 40.0))
    (track,) = messages.tracks(Header(), meaning(person), 100).detections
    assert (track.bbox.center.position.x, track.bbox.size_x) == (5, 20)


def test_a_silent_camera_withdraws_the_tracks_once():
    with rig(description="the walker", node__silence_s=0.3) as node, node.probe.camera() as camera:
        since_s = time.time()
        node.answer(camera, FRAME)
        node.probe.tracks.wait(lambda message: not message.detections, since_s=since_s)
        for _ in range(3):
            people = node.probe.people.wait()
            assert (people.state, list(people.people)) == (People.STALE, [])
        assert [bool(m.detections) for m in node.probe.tracks.messages()].count(False) == 1
        assert node.engine.interruptions == 1
        assert node.answer(camera, FRAME).detections


def test_drawing_needs_a_subscriber_holds_up_nothing_and_never_shows_an_old_sentence(monkeypatch):
    started, release = [], threading.Event()

    def stuck(image, result, **options):
        started.append(result.answers[0].description)
        release.wait(30)
        return image

    monkeypatch.setattr(debug_image, "draw", stuck)
    with rig(description="old", node__silence_s=60.0) as node, node.probe.camera() as camera:
        node.answer(camera, FRAME)
        assert started == []
        debug = node.probe.listen("ormot/debug_image/compressed", CompressedImage)
        until(lambda: node.answer(camera, FRAME) and started)
        for _ in range(3):
            node.answer(camera, FRAME)
        assert started == ["old"]
        node.probe.describe("new")
        replied_ns = time.time_ns()
        release.set()
        until(lambda: node.answer(camera, FRAME) and debug.messages())
        assert all(stamp_ns(message) > replied_ns for message in debug.messages())
