"""`~/find` and `~/follow` on the real node and the live engine, with painted people."""

import time
from contextlib import contextmanager
from itertools import count

import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Point, PointStamped
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from ormot_ros.action import Find, Follow
from ormot_ros.msg import People
from rclpy.action import ActionClient
from std_msgs.msg import Header
from support.painted import Block, paint
from support.ros_rig import get_parameter, rig

from benchmarks.probe import raw, referred, until
from ormot_ros.engine.live import LiveEngine

pytestmark = pytest.mark.usefixtures("painted_models")
RED, BLUE = Block(200, "red"), Block(480, "blue")


class Goal:
    def __init__(self, client, goal):
        self.feedback = []
        self._sent = client.send_goal_async(goal, lambda one: self.feedback.append(one.feedback))

    @property
    def handle(self):
        until(self._sent.done)
        return self._sent.result()

    def until(self, state):
        del self.feedback[:]
        [first, *_] = until(lambda: [one for one in self.feedback if one.state == state])
        del self.feedback[: self.feedback.index(first)]
        return first

    def end(self):
        call = self.handle.get_result_async()
        until(call.done)
        return call.result().status, call.result().result


class Room:
    def __init__(self, probe):
        self.probe, self.people = probe, [RED, BLUE]
        self._find = ActionClient(probe.node, Find, "ormot/find")
        self._follow = ActionClient(probe.node, Follow, "ormot/follow")
        until(lambda: self._find.server_is_ready() and self._follow.server_is_ready())

    def find(self, description, **fields):
        return Goal(self._find, Find.Goal(description=description, **fields))

    def follow(self, **fields):
        return Goal(self._follow, Follow.Goal(**fields))


@contextmanager
def filmed(**parameters):
    with rig(make_engine=LiveEngine, **parameters) as node, node.probe.camera() as camera:
        room = Room(node.probe)
        with camera.playing((raw(paint(*room.people)) for _ in count()), 10):
            node.probe.people.wait(lambda m: m.state != People.LOADING and m.people, 60)
            yield room


def test_finds_run_beside_the_nodes_own_sentence():
    with filmed(description="the person in a red coat") as room:
        blue, red = room.find("someone in a blue coat"), room.find("someone in a red coat")
        clown, dropped = room.find("a clown", timeout_s=2.0), room.find("a juggler", timeout_s=99.0)
        for goal, person in ((blue, BLUE), (red, RED)):
            status, result = goal.end()
            assert status == GoalStatus.STATUS_SUCCEEDED
            assert [tuple(one.box) for one in result.people] == [pytest.approx(person.box, abs=2)]
        status, result = clown.end()
        assert (status, result.error_code) == (GoalStatus.STATUS_ABORTED, result.NOT_FOUND)
        dropped.until(People.NO_MATCH)
        dropped.handle.cancel_goal_async()
        assert dropped.end()[0] == GoalStatus.STATUS_CANCELED
        status, result = room.find("follow Sarah").end()
        assert (status, result.error_code) == (GoalStatus.STATUS_ABORTED, result.REFUSED)

        own = room.probe.people.wait(referred)
        assert (own.description, own.people[0].box[0]) == ("the person in a red coat", 200)
        assert len(referred(own)) == 1


def test_a_flood_of_goals_is_rejected_past_the_limit_and_frames_go_on():
    with filmed() as room:
        goals = []
        for _ in range(8):
            goals += [room.find("a clown", timeout_s=99.0) for _ in range(5)]
            assert goals[-1].handle
        accepted = [goal for goal in goals if goal.handle.accepted]
        assert len(accepted) == get_parameter(room.probe, "node.max_find_goals")
        accepted[0].handle.cancel_goal_async()
        accepted[0].end()
        assert room.find("someone in a red coat").end()[0] == GoalStatus.STATUS_SUCCEEDED

        follows = [room.follow(description=f"someone in a {c} coat") for c in ["red", "blue"] * 4]
        assert all(goal.end()[1].error_code == Follow.Result.REPLACED for goal in follows[:-1])
        assert follows[-1].until(People.TRACKING).person.box[0] == pytest.approx(480, abs=2)

        room.probe.call("change_state", ChangeState, transition=Transition(label="deactivate"))
        assert accepted[1].end()[1].error_code == Find.Result.INACTIVE
        assert follows[-1].end()[1].error_code == Follow.Result.INACTIVE
        assert not room.find("a clown").handle.accepted


def test_following_through_an_absence_until_the_person_is_lost_for_good():
    with filmed() as room:
        goal = room.follow(description="someone in a red coat", timeout_s=6.0)
        first = goal.until(People.TRACKING).person.id
        time.sleep(2)
        room.people = [BLUE]
        assert goal.until(People.LOST).person.id == ""
        room.people = [BLUE, Block(800, "red")]
        back = goal.until(People.TRACKING).person
        assert (back.id, back.box[0]) == (first, pytest.approx(800, abs=2))

        room.people = [BLUE, Block(200, "red", trousers=(230, 230, 230))]
        goal.until(People.LOST)
        status, result = goal.end()
        assert (status, result.error_code) == (GoalStatus.STATUS_ABORTED, result.LOST)
        assert result.id == first
        assert People.TRACKING not in {one.state for one in goal.feedback}
        assert room.probe.people.wait().state == People.IDLE


def test_a_goal_by_point_or_id_is_refused_replaced_or_cancelled():
    def ahead(frame_id):
        return PointStamped(header=Header(frame_id=frame_id), point=Point(x=2.5))

    with filmed() as room:
        first = room.follow(point=ahead("camera"))
        person = first.until(People.TRACKING).person
        assert person.box[0] == pytest.approx(480, abs=2)
        for fields in ({}, {"id": "99"}, {"id": "x"}, {"point": ahead("map")}, {"timeout_s": -1.0}):
            assert room.follow(**fields).end()[1].error_code == Follow.Result.REFUSED
        first.until(People.TRACKING)

        second = room.follow(id=person.id)
        assert first.end()[1].error_code == Follow.Result.REPLACED
        assert second.until(People.TRACKING).person.id == person.id
        second.handle.cancel_goal_async()
        assert second.end()[0] == GoalStatus.STATUS_CANCELED
        assert not referred(room.probe.people.wait(lambda m: m.state == People.IDLE))

        third = room.follow(description="a clown")
        third.until(People.NO_MATCH)
        assert room.probe.describe("all people").success
        assert third.end()[1].error_code == Follow.Result.REPLACED
        assert (
            room.follow(description="a clown", timeout_s=1.0).end()[1].error_code
            == Follow.Result.NOT_FOUND
        )
