"""The action `~/follow`."""

from collections.abc import Callable
from typing import Any

from std_msgs.msg import Header

import ormot_ros.action as action
from ormot_ros.errors import OrmotError
from ormot_ros.follow import Follow
from ormot_ros.result import Answer
from ormot_ros.ros import messages
from ormot_ros.ros.goals import Goal
from ormot_ros.settings.node import NodeSettings

_Result = action.Follow.Result


class Follower:
    """Runs one goal at a time, as the node's own sentence, which `request` changes."""

    def __init__(
        self, request: Callable[[str | Follow], None], pointed_at: Callable[[Any], Follow]
    ) -> None:
        self._request, self._pointed_at = request, pointed_at
        self._goal: Goal | None = None
        self._id = ""

    def start(self, goal: Goal) -> None:
        """Lock on someone. The new sentence ends the goal before this one."""
        try:
            self._request(self._wanted(goal.request))
        except OrmotError as error:
            goal.end(_Result.REFUSED, str(error))
        else:
            self._goal, self._id = goal, ""

    def see(self, header: Header, answer: Answer) -> None:
        """Take an answer, or a state alone while there are no frames."""
        if not self._goal:
            return
        feedback = action.Follow.Feedback(header=header, state=answer.state.value)
        for person in answer.referred:
            feedback.person = messages.person(person, answer, referred=True)
            self._id = feedback.person.id
            self._goal.renew()
        self._goal.report(feedback)

    def watch(self, settings: NodeSettings) -> None:
        """End a goal that is cancelled or out of time."""
        if self._goal and self._goal.is_cancelled:
            self._stop(_Result.NONE, "")
        elif self._goal and self._goal.is_overdue(settings.follow_timeout_s):
            if self._id:
                self._stop(_Result.LOST, "the person was unseen for too long")
            else:
                self._stop(_Result.NOT_FOUND, "nobody matched in time")

    def replace(self) -> None:
        """End the goal, because the sentence has changed."""
        self._end(_Result.REPLACED, "another request came")

    def close(self) -> None:
        """End the goal."""
        if self._goal:
            self._stop(_Result.INACTIVE, "the node was deactivated")

    def _stop(self, error_code: int, error_msg: str) -> None:
        """Leave the node idle, so that no robot follows on after its goal has ended."""
        self._end(error_code, error_msg)
        self._request("")

    def _end(self, error_code: int, error_msg: str) -> None:
        goal, self._goal = self._goal, None
        if goal:
            goal.end(error_code, error_msg, id=self._id)

    def _wanted(self, goal: Any) -> Follow:
        frame_id = goal.point.header.frame_id
        if sum(map(bool, (goal.description, goal.id, frame_id))) != 1:
            raise OrmotError("give one of description, id, and a point with its frame_id")
        if goal.id and not (goal.id.isascii() and goal.id.isdecimal()):
            raise OrmotError(f"an id is a number, as in ~/people, not {goal.id[:20]!r}")
        if frame_id:
            return self._pointed_at(goal.point)
        return Follow(goal.description or f"person {goal.id}")
