"""Starting and stopping ROS in a process."""

import logging
import os
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import rclpy
from rclpy.exceptions import InvalidServiceNameException, InvalidTopicNameException
from rclpy.impl.rcutils_logger import RcutilsLogger
from rclpy.signals import SignalHandlerOptions

from ormot_ros.errors import OrmotError
from ormot_ros.settings.profiles import config_folder

# Fast DDS 2 reads the first, and Fast DDS 3 the second.
_PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")


def allow_large_images() -> None:
    """Before ROS starts, give Fast DDS room to send whole frames, unless the user configured it."""
    if not any(map(os.environ.get, _PROFILE_VARIABLES)):
        os.environ.update(dict.fromkeys(_PROFILE_VARIABLES, str(config_folder() / "fastdds.xml")))


@contextmanager
def ros_session(ros_args: Sequence[str]) -> Iterator[None]:
    """Run ROS inside the block, where both SIGINT and SIGTERM raise KeyboardInterrupt."""
    try:
        # rclpy's own handlers would stop ROS before a node could publish its last word.
        rclpy.init(args=list(ros_args), signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        cause = " ".join(str(error).split()).partition(", at ")[0]
        raise OrmotError(f"ROS cannot use these arguments: {cause}") from error
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    except (InvalidServiceNameException, InvalidTopicNameException) as error:
        raise OrmotError(" ".join(str(error).replace("^", "").split())) from error
    finally:
        rclpy.try_shutdown()


class RosLogHandler(logging.Handler):
    """Passes Python's log records to a ROS logger, and so to the console and /rosout."""

    def __init__(self, logger: RcutilsLogger) -> None:
        super().__init__()
        self.logger = logger

    def emit(self, record: logging.LogRecord) -> None:
        """Log one record."""
        # rclpy ties a severity to each line of code, so each needs its own call.
        if record.levelno >= logging.ERROR:
            self.logger.error(self.format(record))
        elif record.levelno >= logging.WARNING:
            self.logger.warning(self.format(record))
        else:
            self.logger.info(self.format(record))
