"""Settings that only the ROS node uses."""

from dataclasses import dataclass

from ormot_ros.settings.declaration import setting


@dataclass(frozen=True)
class NodeSettings:
    """How the node starts, and how it meets its topics."""

    autostart: bool = setting(
        True, "Configure and activate at start. False leaves that to a lifecycle manager."
    )
    silence_s: float = setting(
        1.0,
        "Time without a frame after which the tracks are withdrawn.",
        within=(0.1, 600),
        live=True,
    )
    debug_width: int = setting(
        1920,
        "Greatest width of the debug image, in pixels. Wider costs more time and bandwidth.",
        within=(160, 8192),
        live=True,
    )
