"""Keeps every test's DDS traffic on this machine, and apart from other ROS systems on it."""

import signal

from examples.loopback import keep_dds_private

keep_dds_private()

# A shell ignores Ctrl-C in its background jobs, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
