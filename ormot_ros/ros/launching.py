"""What the launch files share. `ros2 launch` imports this in a Python without our libraries."""

import signal

from launch import Action, LaunchContext
from launch.actions import Shutdown
from launch.conditions import IfCondition
from launch.events.process import ProcessExited

_STOPPED = (0, -signal.SIGINT, 128 + signal.SIGINT)


def is_on(context: LaunchContext, argument: str) -> bool:
    """Read a launch argument that is true, false or empty."""
    return bool(IfCondition(context.launch_configurations[argument] or "false").evaluate(context))


def end_launch(event: ProcessExited, context: LaunchContext) -> list[Action]:
    """End the launch with this process. Only an exception makes `ros2 launch` exit non-zero."""
    if context.is_shutdown:
        return []
    if event.returncode not in _STOPPED:
        raise RuntimeError(f"{event.process_name} failed with exit status {event.returncode}")
    return [Shutdown(reason=f"{event.process_name} has ended")]
