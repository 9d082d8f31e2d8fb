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
    frozen_s: float = setting(
        2.0,
        "How long the camera may repeat one picture before the tracks are withdrawn. 0 allows "
        "it for ever, as a simulator needs.",
        within=(0, 600),
        live=True,
    )
    lidar_topics: str = setting(
        "", "More lidars beside `points` and `scan`: topics of either type, with commas between."
    )
    max_find_goals: int = setting(
        4, "Most `~/find` goals at once. Each slows the others down.", within=(0, 64), live=True
    )
    find_timeout_s: float = setting(
        10.0, "How long a `~/find` goal that names no limit looks.", within=(0.1, 3600), live=True
    )
    follow_timeout_s: float = setting(
        30.0,
        "How long the person of a `~/follow` goal that names no limit may be unseen.",
        within=(0.1, 3600),
        live=True,
    )
    debug_width: int = setting(
        1920,
        "Greatest width of the debug image, in pixels. Wider costs more time and bandwidth.",
        within=(160, 8192),
        live=True,
    )
