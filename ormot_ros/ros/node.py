"""The managed node: its lifecycle, its parameters, its service and its actions."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from geometry_msgs.msg import PointStamped
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.msg import SetParametersResult
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.parameter import Parameter

import ormot_ros.action as action
from ormot_ros.engine.live import LiveEngine
from ormot_ros.errors import OrmotError
from ormot_ros.follow import Follow
from ormot_ros.language.reader import read
from ormot_ros.ros import parameters
from ormot_ros.ros.follower import Follower
from ormot_ros.ros.goals import Goal, serve
from ormot_ros.ros.pipeline import Pipeline
from ormot_ros.ros.publishers import Publishers
from ormot_ros.ros.timers import every
from ormot_ros.settings import DECLARATIONS, Settings
from ormot_ros.srv import SetDescription

NAME = "ormot"
_log = logging.getLogger(__name__)
# Each wake-up costs rclpy a millisecond, so replies ring for themselves. This is for timeouts.
_POLL_PERIOD_S = 0.1


class OrmotNode(LifecycleNode):
    """Owns the models while it is configured, and follows the camera while it is active.

    Spin it on one thread. A reply to the service then comes between two frames, so that no
    later message can reflect the old sentence.
    """

    def __init__(
        self,
        make_engine: Callable[[Settings, Callable[[], None]], LiveEngine] = LiveEngine,
        **options: Any,
    ) -> None:
        # From Kilted on, a context destroys its nodes, even one whose parameters were refused.
        self._made = ExitStack()
        super().__init__(NAME, automatically_declare_parameters_from_overrides=True, **options)
        self._make_engine = make_engine
        self._engine: LiveEngine | None = None
        self._pipeline: Pipeline | None = None
        self._failure: Exception | None = None
        self._settings = parameters.declare(self)
        self._reading = read(self.get_parameter("description").value).reading
        self._topics = Publishers(self, self._settings.camera.frame_id)
        self._made.callback(self._topics.close)
        self.add_on_set_parameters_callback(self._on_parameters)
        self.create_service(SetDescription, "~/set_description", self._on_description)
        self._follower = Follower(self._request, self._pointed_at)
        self.create_subscription(PointStamped, "clicked_point", self._on_click, 1)
        self._requested: Follow | None = None
        for goals in (
            (action.Find, "~/find", self._can_find, self._find),
            (action.Follow, "~/follow", lambda: bool(self._pipeline), self._follower.start),
        ):
            self._made.callback(serve(self, *goals).destroy)
        self._made.callback(self._free)
        for service in self.services:
            if service.srv_type is ChangeState:
                service.callback = partial(_refusing, service.callback)
        self._bell = self.create_guard_condition(self._poll)
        every(self, _POLL_PERIOD_S, self._poll)
        if self._settings.node.autostart:
            self.trigger_configure()
            if self._failure is None:
                self.trigger_activate()

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        """Start loading the models."""
        return self._transition(self._load)

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        """Follow the camera."""
        return self._transition(self._join)

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        """Withdraw the tracks and leave the camera."""
        return self._transition(self._leave)

    def on_cleanup(self, state: LifecycleState) -> TransitionCallbackReturn:
        """Free the models."""
        return self._transition(self._free)

    def on_shutdown(self, state: LifecycleState) -> TransitionCallbackReturn:
        """Withdraw the tracks and free the models."""
        return self._transition(self._free)

    def destroy_node(self) -> None:
        """Stop, from any state."""
        self._made.close()
        super().destroy_node()

    def set_parameters_atomically(self, parameter_list: list[Parameter]) -> SetParametersResult:
        """Check before rclpy does, which takes no 2 for 2.0 and refuses without a name."""
        given = {parameter.name: parameter.value for parameter in parameter_list}
        try:
            values = parameters.settable(self, given | parameters.checked(given))
        except OrmotError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return super().set_parameters_atomically(
            [Parameter(name, value=value) for name, value in values.items()]
        )

    def _on_parameters(self, changed: list[Parameter]) -> SetParametersResult:
        try:
            self._apply({parameter.name: parameter.value for parameter in changed})
        except OrmotError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _apply(self, values: dict[str, Any]) -> None:
        current = self._settings.values()
        changes = {name: v for name, v in values.items() if name in current and v != current[name]}
        settings = self._settings.changed(changes)
        for name in changes:
            if self._engine and not DECLARATIONS[name].live:
                raise OrmotError(f"{name} is fixed while the node is configured; clean it up first")
        if "description" in values:
            self._describe(values["description"])
        self._settings = settings
        if changes and self._engine:
            self._engine.configure(settings)
        if self._pipeline:
            self._pipeline.settings = settings

    def _on_description(
        self, request: SetDescription.Request, response: SetDescription.Response
    ) -> SetDescription.Response:
        try:
            self._request(request.description)
            response.success, response.message = True, self._reading
        except OrmotError as error:
            response.success, response.message = False, str(error)
        response.revision = self._engine.sentence.revision if self._engine else 0
        return response

    def _on_click(self, point: PointStamped) -> None:
        try:
            self._request(self._pointed_at(point))
        except OrmotError as error:
            _log.warning("The clicked point is ignored: %s", error)

    def _pointed_at(self, point: PointStamped) -> Follow:
        if not self._pipeline:
            raise OrmotError("the node is not active")
        return self._pipeline.pointed_at(point)

    def _can_find(self) -> bool:
        most = self._settings.node.max_find_goals
        return self._pipeline is not None and len(self._pipeline.finder.goals) < most

    def _find(self, goal: Goal) -> None:
        assert self._pipeline
        self._pipeline.finder.start(goal)

    def _request(self, wanted: str | Follow) -> None:
        """Change the sentence by way of its parameter, so that the two always agree."""
        self._requested = wanted if isinstance(wanted, Follow) else None
        text = wanted.description if isinstance(wanted, Follow) else wanted
        result = self.set_parameters_atomically([Parameter("description", value=text)])
        self._requested = None
        if not result.successful:
            raise OrmotError(result.reason)

    def _describe(self, text: str) -> None:
        wanted = self._requested or text
        self._reading = (self._engine.describe(wanted) if self._engine else read(text)).reading
        self._follower.replace()
        self._topics.forget_sentence()
        self._bell.trigger()
        if text:
            _log.info("The description is %r, read as: %s", text, self._reading)

    def _poll(self) -> None:
        if self._failure:
            raise self._failure
        if self._engine:
            if not (self._pipeline and self._pipeline.expects_a_frame()):
                self._engine.poll()
            if failure := self._engine.status().failure:
                raise OrmotError(failure)

    def _transition(self, change: Callable[[], None]) -> TransitionCallbackReturn:
        try:
            change()
        except Exception as error:
            # rclpy would swallow it without a word. From the timer it reaches whoever spins.
            self._failure = error
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS

    def _load(self) -> None:
        self._engine = self._make_engine(self._settings, self._bell.trigger)
        try:
            self._describe(self.get_parameter("description").value)
        except OrmotError as error:  # An id or "him" does not outlive the models.
            _log.warning("The description is dropped: %s", error)
            self._request("")

    def _join(self) -> None:
        assert self._engine is not None
        self._pipeline = Pipeline(self, self._engine, self._topics, self._settings, self._follower)

    def _leave(self) -> None:
        pipeline, self._pipeline = self._pipeline, None
        if pipeline:
            pipeline.close()

    def _free(self) -> None:
        engine, self._engine = self._engine, None
        try:
            self._leave()
        finally:
            if engine:
                engine.close()


def _refusing(
    change_state: Callable[..., Any], request: ChangeState.Request, response: ChangeState.Response
) -> ChangeState.Response:
    # rclpy raises for a transition that the state does not allow, which would end the node.
    with suppress(RuntimeError):
        change_state(request, response)
    return response
