"""However the camera publishes, the engine gets the same frames."""

import math
import time
from array import array
from itertools import pairwise, repeat

import cv2
import numpy as np
import pytest
from nav_msgs.msg import Odometry
from ormot_ros.msg import People
from sensor_msgs.msg import CompressedImage, Image
from support.ros_rig import picture, rig

from benchmarks.probe import Camera, jpeg, raw, stamp_ns, until

BGR = picture()
GREY = cv2.cvtColor(BGR, cv2.COLOR_BGR2GRAY)


def image_message(encoding, pixels, padding=0):
    rows = pixels.reshape(len(pixels), -1).view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=255)
    height, width = pixels.shape[:2]
    data = array("B", rows.tobytes())
    return Image(height=height, width=width, encoding=encoding, step=rows.shape[1], data=data)


def compressed_message(format, suffix, pixels):
    return CompressedImage(
        format=format, data=array("B", cv2.imencode(suffix, pixels)[1].tobytes())
    )


def bayer_rggb():
    mosaic = BGR[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = BGR[::2, ::2, 2], BGR[1::2, 1::2, 0]
    return mosaic


def assert_shows(frame, expected):
    assert frame.image.shape == BGR.shape
    assert np.abs(frame.image.astype(int) - np.atleast_3d(expected)).mean() < 3


def test_every_raw_encoding_gives_the_same_picture():
    converted = {
        "bgr8": BGR,
        "rgb8": cv2.cvtColor(BGR, cv2.COLOR_BGR2RGB),
        "bgra8": cv2.cvtColor(BGR, cv2.COLOR_BGR2BGRA),
        "rgba8": cv2.cvtColor(BGR, cv2.COLOR_BGR2RGBA),
        "mono8": GREY,
        "mono16": GREY.astype("<u2") * 257,
        "yuv422": cv2.cvtColor(BGR, cv2.COLOR_BGR2YUV_UYVY),
        "yuv422_yuy2": cv2.cvtColor(BGR, cv2.COLOR_BGR2YUV_YUY2),
        "bayer_rggb8": bayer_rggb(),
    }
    with rig() as node, node.probe.camera() as camera:
        for encoding, pixels in converted.items():
            for padding in (0, 6):
                node.answer(camera, image_message(encoding, pixels, padding))
                assert_shows(node.engine.frames[-1], GREY if "mono" in encoding else BGR)


def test_every_format_of_image_transport_gives_the_same_picture():
    formats = [
        ("jpeg", ".jpg", BGR),
        ("mono8; jpeg compressed ", ".jpg", GREY),
        ("rgb8; jpeg compressed bgr8", ".jpg", BGR),
        ("mono8; png compressed mono8", ".png", GREY),
        ("bgr8; png compressed bgr8", ".png", BGR),
    ]
    with rig() as node, node.probe.camera(compressed=True) as camera:
        for format, suffix, pixels in formats:
            node.answer(camera, compressed_message(format, suffix, pixels))
            assert_shows(node.engine.frames[-1], pixels)


def test_a_huge_jpeg_is_tracked_at_half_size_and_answered_in_the_cameras_pixels():
    with rig(description="the walker") as node, node.probe.camera(compressed=True) as camera:
        [walker] = node.answer(camera, jpeg(cv2.resize(BGR, (7680, 3840)))).detections
        seen = node.engine.frames[-1].image
        people = node.probe.people.wait(lambda message: message.people, since_s=1).people
    assert seen.shape == (1920, 3840, 3)
    assert np.abs(cv2.resize(seen, BGR.shape[1::-1]).astype(int) - BGR).mean() < 3
    box = walker.bbox
    assert (box.center.position.x, box.center.position.y, box.size_x) == (40, 48, 40)
    assert [list(person.box) for person in people] == [[20, 16, 60, 80], [100, 16, 120, 80]]


def test_image_may_be_remapped_to_a_compressed_topic():
    with rig("-r", "image:=pano/compressed") as node:
        camera = Camera(node.probe.node, "pano/compressed", CompressedImage, reliable=True)
        node.answer(camera, jpeg(BGR))
        assert_shows(node.engine.frames[-1], BGR)


def test_the_subscription_follows_a_publisher_that_restarts_in_other_ways():
    with rig() as node:
        for compressed, reliable in [(False, True), (False, False), (True, True), (False, True)]:
            with node.probe.camera(compressed=compressed, reliable=reliable) as camera:
                node.answer(camera, jpeg(BGR) if compressed else raw(BGR))
                topic = camera.publisher.topic_name
                (ours,) = node.probe.node.get_subscriptions_info_by_topic(topic)
                assert ours.qos_profile.reliability == camera.publisher.qos_profile.reliability


def test_a_frame_on_both_transports_is_answered_once():
    with rig() as node, node.probe.camera() as plain, node.probe.camera(compressed=True) as packed:
        node.answer(plain, raw(BGR))
        since_s, stamps = time.time(), []
        for _ in range(5):
            stamps.append(packed.send(jpeg(BGR), plain.send(raw(BGR))))
            node.probe.tracks.wait(lambda m: stamp_ns(m) == stamps[-1], since_s=since_s)
        answered = [stamp_ns(message) for message in node.probe.tracks.messages(since_s)]
        assert [stamp for stamp in answered if stamp in stamps] == stamps
        assert packed.publisher.get_subscription_count() == 0


def test_a_transport_that_is_advertised_but_silent_is_left_for_the_other():
    with rig() as node, node.probe.camera(), node.probe.camera(compressed=True) as packed:
        node.answer(packed, jpeg(BGR))
        assert_shows(node.engine.frames[-1], BGR)


def test_a_flood_builds_no_backlog_and_the_newest_frame_wins():
    with rig() as node, node.probe.camera() as camera:
        node.answer(camera, raw(BGR))
        node.engine.step_s = 0.1
        since_s = time.time()
        stamps = camera.play(repeat(raw(BGR), 150), 150)
        flood_over_s = time.time()
        node.probe.tracks.wait(lambda m: stamp_ns(m) == stamps[-1], since_s=since_s)
        assert len(node.probe.tracks.messages(flood_over_s)) <= 3
        status = node.probe.diagnosis("camera", lambda s: int(s["lost_frames"]) > 100)
        assert int(status["lost_frames"]) < 150
        assert status["message"].startswith("frames are lost")


@pytest.mark.parametrize(
    "stamps_s", [[0] * 5, [9] * 5, [1, 1.1, 1.1, 1.1, 1.101]], ids=["zero", "repeated", "paused"]
)
def test_time_passes_for_the_engine_whatever_the_stamps_and_headers_are_kept(stamps_s):
    with rig(node__silence_s=60.0) as node, node.probe.camera() as camera:
        camera.wait_for_subscriber()
        until(node.probe.tracks.subscription.get_publisher_count)
        stamps = [round(stamp * 1e9) for stamp in stamps_s]
        for sent, stamp in enumerate(stamps, 1):
            camera.send(raw(BGR), stamp)
            until(lambda sent=sent: len(node.probe.tracks.messages()) == sent)
        assert [stamp_ns(message) for message in node.probe.tracks.messages()] == stamps
        assert all(a.stamp_s < b.stamp_s for a, b in pairwise(node.engine.frames))


def test_simulated_time_needs_no_clock():
    with rig(use_sim_time=True, node__silence_s=0.3) as node, node.probe.camera() as camera:
        assert node.answer(camera, raw(BGR)).header.frame_id == "camera"
        node.probe.people.wait(lambda message: message.state == People.STALE)
        assert node.probe.diagnosis("perception")["message"] == "ready"


def test_odometry_gives_the_frame_its_pose():
    with rig() as node, node.probe.camera() as camera:
        publisher = node.probe.node.create_publisher(Odometry, "odom", 10)
        node.answer(camera, raw(BGR))
        assert node.engine.frames[-1].pose is None
        odometry = Odometry()
        odometry.pose.pose.position.x = 2.0
        odometry.pose.pose.orientation.z = odometry.pose.pose.orientation.w = math.sqrt(0.5)

        def pose():
            odometry.header.stamp = node.probe.node.get_clock().now().to_msg()
            publisher.publish(odometry)
            node.answer(camera, raw(BGR))
            return node.engine.frames[-1].pose

        found = until(pose)
        assert (found.x_m, found.yaw_rad) == pytest.approx((2.0, math.pi / 2))


def test_unusable_frames_are_skipped_counted_and_explained():
    cut = raw(BGR)
    cut.data = cut.data[:100]
    depth = image_message("32FC1", GREY.astype(np.float32))
    huge = raw(np.zeros((2, 9000, 3), np.uint8))
    with rig() as node, node.probe.camera() as camera:
        node.answer(camera, raw(BGR))
        for count, (message, cause) in enumerate(
            [(cut, "spoilt"), (depth, "depth"), (huge, "7680")]
        ):
            camera.send(message)
            status = node.probe.diagnosis("camera", lambda s, cause=cause: cause in s["message"])
            assert int(status["spoilt_frames"]) == count + 1
        node.answer(camera, raw(BGR))
        assert {frame.image.shape for frame in node.engine.frames} == {BGR.shape}


def test_a_frame_that_the_engine_trips_over_is_reported_and_the_next_is_answered():
    with rig() as node, node.probe.camera() as camera:
        node.answer(camera, raw(BGR))
        node.engine.step_s = -1
        camera.send(raw(BGR))
        node.probe.diagnosis("camera", lambda status: "unexpected ValueError" in status["message"])
        node.engine.step_s = 0
        assert node.answer(camera, raw(BGR))
