"""Run the ROS node."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    """Describe the arguments, which are ROS's own."""
    parser.usage = "%(prog)s [--ros-args -r image:=TOPIC -p description:=TEXT ...]"


def run(arguments: argparse.Namespace) -> None:
    """Spin until interrupted."""
    from ormot_ros.ros.main import run_node

    run_node(arguments.ros_args)
