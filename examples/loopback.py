"""Keeping a trial run away from real robots."""

import os


def keep_dds_private() -> None:
    """Keep this process and its children on this machine, in a ROS domain of their own."""
    # Domains up to 101 use no port that Linux hands out, and a robot most likely has a low one.
    os.environ["ROS_DOMAIN_ID"] = str(50 + os.getpid() % 50)
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
        os.environ.pop(name, None)
    if "zenoh" in os.environ.get("RMW_IMPLEMENTATION", ""):  # It ignores the discovery range.
        os.environ["RMW_IMPLEMENTATION"] = "rmw_fastrtps_cpp"
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"
