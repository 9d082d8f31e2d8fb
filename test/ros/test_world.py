"""The real node and the live engine, on a robot with TF and a lidar."""

import math
import time
from contextlib import contextmanager
from itertools import repeat

import numpy as np
import pytest
from geometry_msgs.msg import Point, PointStamped, PoseStamped
from ormot_ros.msg import People
from sensor_msgs.msg import LaserScan, PointCloud2
from std_msgs.msg import Header
from support.painted import Block, paint
from support.ros_rig import rig
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection3DArray

from benchmarks.lidars import Pillar, sweep
from benchmarks.probe import raw, referred, stamp_ns, until
from ormot_ros.engine.live import LiveEngine
from ormot_ros.io.records import Sweep, Transform
from ormot_ros.io.transforms import TransformBuffer
from ormot_ros.ros.inputs import STATIC_TF_QOS
from ormot_ros.ros.records import cloud_message, transform_message

pytestmark = pytest.mark.usefixtures("painted_models")
# Red is on the left, at 2.5 m by the camera and 2.7 m in truth. Blue is ahead.
FRAME = raw(paint(Block(230, "red"), Block(480, "blue")))
QUARTER_TURN, OPTICAL = (0, 0, 0.5**0.5, 0.5**0.5), (-0.5, 0.5, -0.5, 0.5)
REMAPS = ("-r", "/tf:=tf", "-r", "/tf_static:=tf_static")


def tf(*links):
    return TFMessage(transforms=[transform_message(Transform(0, time.time(), *e)) for e in links])


@contextmanager
def robot(lidar=None, **parameters):
    """It stands at (10, 5), facing along y, and its camera's frame is optical."""
    with rig(*REMAPS, make_engine=LiveEngine, **parameters) as node, node.probe.camera() as camera:
        own = node.probe.node
        own.create_publisher(TFMessage, "tf_static", STATIC_TF_QOS).publish(
            tf(
                ("base_link", "camera", (0, 0, 1), OPTICAL),
                ("base_link", "laser", (0, 0, 1), (0, 0, 0, 1)),
            )
        )
        moving = own.create_publisher(TFMessage, "tf", 10)
        points = lidar and own.create_publisher(type(lidar[1]), lidar[0], 10)

        def frames():
            while True:
                moving.publish(tf(("odom", "base_link", (10, 5, 0), QUARTER_TURN)))
                if lidar:
                    lidar[1].header = Header(stamp=own.get_clock().now().to_msg(), frame_id="laser")
                    points.publish(lidar[1])
                yield FRAME

        with camera.playing(frames(), 10):
            yield node.probe


def cloud():
    return cloud_message(Sweep(0, 0, "", sweep(Pillar(0, 2.7)).T))


def scan():
    ranges = np.hypot(*sweep(Pillar(0, 2.7), rings_deg=[0]).T[:2]).tolist()
    return LaserScan(angle_increment=math.radians(0.25), range_max=20.0, ranges=ranges)


@pytest.mark.parametrize(("topic", "make"), [("points", cloud), ("scan", scan), ("rear", cloud)])
def test_the_target_is_where_the_lidar_has_it_as_nav2_wants_it(topic, make):
    wanted = {"description": "someone in red", "max_referred": 1, "node__lidar_topics": "rear, top"}
    with robot((topic, make()), **wanted) as probe:
        links = probe.listen("tf", TFMessage)
        targets = probe.listen("ormot/target", PoseStamped)
        target = targets.wait(lambda m: m.pose.position.x == pytest.approx(7.3, abs=0.1))
        [publisher] = probe.node.get_publishers_info_by_topic(targets.subscription.topic_name)
        name = f"{probe.namespace[1:]}/ormot/target"
        link = links.wait(lambda m: m.transforms[-1].child_frame_id == name).transforms[-1]
        assert stamp_ns(target) in map(stamp_ns, probe.tracks.messages())
    assert publisher.qos_profile.reliability.name == "RELIABLE"
    assert (target.header.frame_id, link.header.frame_id) == ("odom", "odom")
    assert target.pose.position.y == pytest.approx(5, abs=0.05)
    assert abs(target.pose.orientation.z) == pytest.approx(1, abs=0.01)
    assert link.transform.translation.x == pytest.approx(7.3, abs=0.1)


def test_metres_under_an_optical_camera_go_out_in_a_frame_that_tf_resolves():
    with robot(description="someone in blue") as probe:
        links = probe.listen("tf", TFMessage)
        targets = probe.listen("ormot/target", PoseStamped)
        bodies = probe.listen("ormot/tracks_3d", Detection3DArray).wait(lambda m: m.detections)
        link = links.wait(lambda m: m.transforms[0].header.frame_id == "camera").transforms[0]
        assert not targets.messages(), "nobody is locked"
    buffer, at = TransformBuffer(), bodies.detections[0].bbox.center.position
    buffer.add(Transform.of(link, is_static=True))
    optical = buffer.lookup("camera", bodies.header.frame_id, 0) @ (at.x, at.y, at.z, 1)
    assert optical[:3] == pytest.approx((0, 0, 2.5), abs=0.1)


def test_a_click_in_the_fixed_frame_locks_on_whoever_is_there():
    with robot() as probe:
        clicks = probe.node.create_publisher(PointStamped, "clicked_point", 1)
        probe.people.wait(lambda m: len(m.people) == 2 and m.people[0].range_m > 0)
        until(clicks.get_subscription_count)
        clicks.publish(PointStamped(header=Header(frame_id="odom"), point=Point(x=10.3, y=7.2)))
        [box] = referred(probe.people.wait(referred)).values()
        assert box[0] == pytest.approx(480, abs=2)


def test_a_spoilt_cloud_is_reported():
    with robot(("points", PointCloud2(height=1, width=5))) as probe:
        assert probe.diagnosis("geometry", lambda status: "no x, y and z" in status["message"])


def test_images_without_a_frame_id_give_no_metres_and_say_why():
    with rig(description="the walker", camera__height_m=1.0) as node, node.probe.camera() as camera:
        bodies = node.probe.listen("ormot/tracks_3d", Detection3DArray)
        camera.frame_id = ""
        with camera.playing(repeat(FRAME), 10):
            node.probe.diagnosis("geometry", lambda status: "no frame id" in status["message"])
            assert not bodies.wait().detections


def test_a_driver_that_repeats_one_picture_makes_the_state_stale_until_it_moves_again():
    with rig(description="the walker", node__frozen_s=0.5) as node, node.probe.camera() as camera:
        with camera.playing(repeat(FRAME), 15):
            node.probe.people.wait(lambda message: message.state == People.TRACKING)
            node.probe.diagnosis("camera", lambda status: "repeats one" in status["message"])
            assert node.probe.people.wait().state == People.STALE
            assert not node.probe.tracks.messages()[-1].detections
        # A change that only one pixel shows is enough.
        images = [paint(Block(230, "red")) for _ in range(20)]
        for level, image in enumerate(images):
            image[1, 1] = level
        since_s = time.time()
        camera.play(map(raw, images), 15)
        assert node.probe.people.messages(since_s)[-1].state == People.TRACKING
