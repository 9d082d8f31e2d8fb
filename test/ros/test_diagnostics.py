"""Each way of being silent shows on /diagnostics, and once in the log."""

from dataclasses import replace
from itertools import repeat

from ormot_ros.msg import People
from sensor_msgs.msg import Image
from support.ros_rig import READY, picture, rig
from visualization_msgs.msg import MarkerArray

from benchmarks.probe import Camera, raw


def reported(node, caplog, part, words):
    status = node.probe.diagnosis(part, lambda status: words in status["message"])
    assert caplog.messages.count(f"{part}: {status['message']}") == 1
    return status


def test_no_publisher_no_frames_and_no_sentence(caplog):
    with rig() as node:
        Camera(node.probe.node, "theta/pano", Image, reliable=True)
        status = reported(node, caplog, "camera", f"{node.probe.namespace}/theta/pano")
        assert status["message"].startswith("no publisher")
        assert f"{node.probe.namespace}/ormot/debug_image" not in status["message"]
        reported(node, caplog, "description", "no sentence")
        with node.probe.camera(reliable=False):
            assert "reliable" in reported(node, caplog, "camera", "no frames arrive")["message"]


def test_models_that_load_and_then_go_down(caplog):
    with rig() as node:
        node.engine.language = replace(READY, state="loading")
        reported(node, caplog, "language", "still loading")
        assert node.probe.people.wait().state == People.LOADING
        assert node.probe.describe("the walker").success
        node.engine.language = replace(READY, state="down", detail="out of memory", restarts=2)
        assert reported(node, caplog, "language", "down: out of memory")["restarts"] == "2"


def test_a_detector_too_slow_to_keep_tracks_says_so(caplog):
    with rig() as node:
        node.engine.perception = replace(READY, call_s=2.0)
        assert (
            node.probe.diagnosis("perception", lambda status: status["call_s"] == "2.00")["message"]
            == "ready"
        )
        node.engine.perception = replace(READY, call_s=3.0)
        assert "GPU" in reported(node, caplog, "perception", "too slow")["message"]


def test_frames_lost_by_a_best_effort_publisher_come_with_the_fix(caplog):
    with rig() as node, node.probe.camera(reliable=False) as camera:
        node.engine.step_s = 0.1
        with camera.playing(repeat(raw(picture())), 40):
            status = reported(node, caplog, "camera", "frames are lost")
        assert "make the publisher reliable" in status["message"]
        assert 0 < float(status["rate_hz"]) < 40


def test_wanting_metres_without_a_camera_height(caplog):
    with rig() as node:
        assert node.probe.diagnosis("geometry")["message"] == "bearings only"
        node.probe.listen("ormot/markers", MarkerArray)
        reported(node, caplog, "geometry", "set camera.height_m")


def test_without_sequence_numbers_the_loss_is_unknown_and_the_advice_is_not_for_fast_dds(
    monkeypatch,
):
    monkeypatch.setattr("ormot_ros.ros.subscription._NUMBERED", False)
    identify = "ormot_ros.ros.diagnostics.get_rmw_implementation_identifier"
    monkeypatch.setattr(identify, lambda: "rmw_cyclonedds_cpp")
    with rig(node__silence_s=0.3) as node, node.probe.camera() as camera:
        node.answer(camera, raw(picture()))
        status = node.probe.diagnosis("camera", lambda each: "no frames arrive" in each["message"])
    assert status["lost_frames"] == "unknown"
    assert "Cyclone" in status["message"]
