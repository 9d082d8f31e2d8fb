"""An action's goal that ends in a later callback, without holding the node's one thread."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.node import Node
from rclpy.task import Future

# rclpy keeps a result for 15 minutes, and lists each in every status message.
_RESULT_KEPT_S = 30


class Goal:
    """An accepted goal. Its time runs on the steady clock, so that it ends without frames too."""

    def __init__(self, handle: Any, result_type: Any, node: Node) -> None:
        self.request = handle.request
        self.result = Future(executor=node.executor)
        self._handle, self._result_type = handle, result_type
        self._since_s = time.monotonic()

    @property
    def is_cancelled(self) -> bool:
        """Whether the client has asked to cancel."""
        return bool(self._handle.is_cancel_requested)

    def is_overdue(self, default_s: float) -> bool:
        """Tell whether the time limit has passed since the start, or since the last `renew`."""
        return bool(time.monotonic() - self._since_s > (self.request.timeout_s or default_s))

    def renew(self) -> None:
        """Start the time limit again."""
        self._since_s = time.monotonic()

    def report(self, feedback: Any) -> None:
        """Publish feedback."""
        self._handle.publish_feedback(feedback)

    def end(self, error_code: int = 0, error_msg: str = "", **fields: object) -> None:
        """Give the result. A goal with an error is aborted."""
        if self.is_cancelled:
            self._handle.canceled()
        elif error_code:
            self._handle.abort()
        else:
            self._handle.succeed()
        self.result.set_result(
            self._result_type(error_code=error_code, error_msg=error_msg, **fields)
        )


def serve(
    node: Node, action: Any, name: str, has_room: Callable[[], bool], start: Callable[[Goal], None]
) -> ActionServer:
    """Offer an action, whose goals go to `start` while it `has_room`."""
    results: dict[bytes, Future] = {}

    def accept(handle: Any) -> None:
        goal = Goal(handle, action.Result, node)
        results[bytes(handle.goal_id.uuid)] = goal.result
        handle.execute()
        if goal.request.timeout_s >= 0:
            start(goal)
        else:
            goal.end(action.Result.REFUSED, "timeout_s must be 0 or more")

    async def execute(handle: Any) -> Any:
        return await results.pop(bytes(handle.goal_id.uuid))

    return ActionServer(
        node,
        action,
        name,
        execute,
        goal_callback=lambda _: GoalResponse.ACCEPT if has_room() else GoalResponse.REJECT,
        handle_accepted_callback=accept,
        cancel_callback=lambda _: CancelResponse.ACCEPT,
        result_timeout=_RESULT_KEPT_S,
    )
