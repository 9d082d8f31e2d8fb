"""The node in its own process, over DDS, with the cpu profile's real models and real footage."""

import os
import signal
import socket
import time
from contextlib import contextmanager
from itertools import cycle, repeat

import cv2
import numpy as np
import psutil
import pytest
from ormot_ros.msg import People
from support.footage import pedestrian_frames
from support.ros_rig import set_parameter

from benchmarks.probe import NodeProcess, Probe, is_running, jpeg, raw, referred, stamp_ns, until
from ormot_ros.geometry.ring import Ring, as_boxes

RATE_HZ = 10
PATIENCE_S = 120
SENTENCE = "the man in a red and navy jacket"
# Rolled so that he walks on the seam.
SHIFT = -195
RING = Ring(768, 576)
HIS_BOX = RING.normalise([165 + SHIFT, 365, 225 + SHIFT, 510])


@pytest.fixture(scope="module")
def images():
    frames = [np.roll(frame, SHIFT, axis=1) for frame in pedestrian_frames(549, 552)]
    return [*frames, frames[1]]


@pytest.fixture(scope="module")
def running():
    with Probe() as probe, NodeProcess(probe.namespace, {"node.silence_s": 60.0}) as node:
        yield probe, node


@pytest.fixture
def fresh():
    """A node that remembers no earlier id of his, which would outrank the one that he has."""
    with Probe() as probe, NodeProcess(probe.namespace, {"node.silence_s": 60.0}):
        yield probe


@contextmanager
def filming(probe, images):
    with probe.camera(compressed=True) as camera, camera.playing(cycle(map(jpeg, images)), RATE_HZ):
        yield


def has_him(message):
    best = as_boxes(list(referred(message).values())[:1])
    return message.state == People.TRACKING and RING.iou(best, HIS_BOX).max() > 0.3


def ids(messages):
    return {person.id for message in messages for person in message.people}


def ready(probe, part, but=None):
    return probe.diagnosis(part, lambda s: s["state"] == "ready" and s["pid"] != but, PATIENCE_S)


def test_a_sentence_given_while_the_models_load_finds_its_person_on_the_seam(running, images):
    probe, _ = running
    assert probe.people.wait(timeout_s=PATIENCE_S).state == People.LOADING
    assert probe.describe(SENTENCE).success
    with filming(probe, images):
        probe.wait_for_models()
        people = probe.people.wait(has_him, PATIENCE_S)
    (tracks,) = [m for m in probe.tracks.messages() if stamp_ns(m) == stamp_ns(people)]
    assert tracks.detections[0].id == people.people[0].id
    assert people.people[0].box[2] > RING.width
    assert len(people.people) > len(tracks.detections)


def test_a_new_sentence_keeps_ids_and_may_match_nobody(running, images):
    probe, _ = running
    with filming(probe, images):
        probe.describe("All people.")
        before = probe.people.wait(lambda m: len(referred(m)) > 2, PATIENCE_S)
        revision = probe.describe("a person riding a horse").revision
        first = probe.people.wait(lambda m: m.revision == revision)
        assert not referred(first)
        assert ids([before]) & ids([first])
        assert probe.people.wait(lambda m: m.state == People.NO_MATCH, PATIENCE_S).people


def test_stamps_that_loop_back_or_jump_ahead_give_the_person_their_id_back(fresh, images):
    probe = fresh
    probe.describe(SENTENCE)
    with filming(probe, images):
        probe.people.wait(has_him, PATIENCE_S)
        time.sleep(3)  # His gallery fills.
        his_id = probe.people.wait(has_him, PATIENCE_S).people[0].id

    def has_his_id(message):
        return has_him(message) and message.people[0].id == his_id

    with probe.camera(compressed=True) as camera:
        for first_ns in (10**12, 10**13):
            since_s = time.time()
            for index, image in enumerate(cycle(images)):
                stamp = camera.send(jpeg(image), first_ns + index * 10**9 // RATE_HZ)
                time.sleep(1 / RATE_HZ)
                answers = [
                    m for m in probe.people.messages(since_s) if 0 <= stamp - stamp_ns(m) < 1e9
                ]
                if any(map(has_his_id, answers)):
                    break
                assert time.time() < since_s + PATIENCE_S


def test_zero_stamps_and_a_change_to_the_largest_size(running, images):
    probe, _ = running
    probe.describe("All people.")
    largest = jpeg(cv2.resize(np.hstack([images[0], images[0][:, :384]]), (7680, 3840)))
    with probe.camera(compressed=True) as camera:
        for message, least_height in ((jpeg(images[0]), 0), (largest, 576)):
            since_s = time.time()

            def tracked(message=message, least_height=least_height, since_s=since_s):
                camera.send(message, 0)
                time.sleep(0.3)
                boxes = [b for m in probe.people.messages(since_s) for b in referred(m).values()]
                return any(box[3] > least_height for box in boxes)

            assert until(tracked, PATIENCE_S)


def test_tracks_go_on_while_a_killed_lvlm_is_restarted(running, images):
    probe, node = running
    probe.describe("All people.")
    with filming(probe, images):
        probe.people.wait(referred, PATIENCE_S)
        before = ready(probe, "language")
        os.kill(int(before["pid"]), signal.SIGKILL)
        probe.diagnosis("language", lambda status: status["state"] != "ready")
        probe.people.wait(referred, PATIENCE_S)
        assert int(ready(probe, "language", before["pid"])["restarts"]) > int(before["restarts"])
        probe.describe(f"{SENTENCE}!")
        probe.people.wait(lambda m: m.description.endswith("!") and has_him(m), PATIENCE_S)
    assert "language: " in node.log


def test_a_hung_detector_withdraws_the_tracks_and_is_restarted(running, images):
    probe, _ = running
    probe.describe("All people.")
    with filming(probe, images):
        probe.people.wait(referred, PATIENCE_S)
        pid = ready(probe, "perception")["pid"]
        hung = psutil.Process(int(pid))
        hung.suspend()
        stale = probe.people.wait(lambda m: m.state == People.STALE, PATIENCE_S)
        assert not referred(stale)
        assert set_parameter(probe, "compute.timeout_s", 1.0).successful
        until(lambda: not is_running(hung))
        assert set_parameter(probe, "compute.timeout_s", 60.0).successful
        probe.people.wait(referred, PATIENCE_S)


def test_ctrl_c_withdraws_the_tracks_and_leaves_no_process(running, images):
    probe, node = running
    probe.describe("All people.")
    with probe.camera() as camera, camera.playing(repeat(raw(images[0])), RATE_HZ):
        probe.tracks.wait(lambda message: message.detections, PATIENCE_S)
        family = node.family()
        assert node.interrupt() == 0
    until(lambda: not any(map(is_running, family)))
    until(lambda: not probe.tracks.messages()[-1].detections)
    assert "Traceback" not in node.log


@pytest.mark.parametrize(
    ("model", "cause"), [("/no/such/model", "neither a folder"), ("not/cached", "unreachable")]
)
def test_models_that_can_never_load_end_the_node_with_one_line(monkeypatch, model, cause):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        with NodeProcess("/doomed", {"detector.model": model}) as node:
            assert node.process.wait(PATIENCE_S) == 1
            (line,) = [line for line in node.log.splitlines() if line.startswith("ormot: ")]
            assert model in line
            assert cause in line
            assert "Traceback" not in node.log
