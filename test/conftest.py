"""Keeps every test's DDS traffic on this machine, and apart from other ROS systems on it."""

import signal

import pytest

from examples.loopback import keep_dds_private
from ormot_ros.engine import methods
from ormot_ros.engine.core import Engine

keep_dds_private()

# A shell ignores Ctrl-C in its background jobs, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def painted_models(monkeypatch):
    """Put models that see painted blocks in the real ones' place."""
    painted = methods.Method(Engine, "support.painted:Perception", "support.painted:Judge")
    monkeypatch.setattr(methods, "_EVERYONE", painted)
