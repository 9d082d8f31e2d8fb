"""Tell the running node whom to track."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("text", help="the sentence; an empty one refers to nobody")
    parser.add_argument("--node", default="ormot", help="the node's name, with its namespace")
    parser.add_argument(
        "--timeout", type=float, default=10.0, metavar="S", help="seconds to wait for the node"
    )


def run(arguments: argparse.Namespace) -> None:
    """Call the service, and print how the sentence was read."""
    from ormot_ros.ros.describe import describe
    from ormot_ros.ros.session import ros_session

    with ros_session(arguments.ros_args):
        print(describe(arguments.text, arguments.node, arguments.timeout))
