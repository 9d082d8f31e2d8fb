"""Settings that only the ROS node uses."""

from dataclasses import dataclass

from ormot_ros.settings.declaration import setting


@dataclass(frozen=True)
class NodeSettings:
    """How the node meets its topics."""

    silence_s: float = setting(
        1.0,
        "Time without a frame after which the tracks are withdrawn.",
        within=(0.1, 600),
        live=True,
    )
