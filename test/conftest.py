"""Keeps every test's DDS traffic on this machine, and apart from other ROS systems on it."""

from examples.loopback import keep_dds_private

keep_dds_private()
