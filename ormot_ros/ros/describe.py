"""Calling the node's service."""

import os
from collections.abc import Iterator
from contextlib import suppress

import rclpy
from rclpy.node import Node

from ormot_ros.errors import OrmotError
from ormot_ros.srv import SetDescription


def describe(text: str, node_name: str, timeout_s: float) -> str:
    """Set the description of the node with that name, and give how it was read."""
    node = rclpy.create_node(f"ormot_describe_{os.getpid()}", start_parameter_services=False)
    try:
        client = node.create_client(SetDescription, f"{node_name}/set_description")
        if not client.wait_for_service(timeout_s):
            running = [name.removesuffix("/set_description") for name in _servers(node)]
            fix = f"give --node {' or '.join(running)}" if running else "start it with `ormot node`"
            raise OrmotError(f"the node {node_name} is not running in this ROS domain; {fix}")
        call = client.call_async(SetDescription.Request(description=text))
        rclpy.spin_until_future_complete(node, call, timeout_sec=timeout_s)
        if not call.done():
            raise OrmotError(f"the node {node_name} did not answer within {timeout_s:g} s")
        if not call.result().success:
            raise OrmotError(call.result().message)
        return str(call.result().message)
    finally:
        node.destroy_node()


def _servers(node: Node) -> Iterator[str]:
    """Name the services of our type that have a server. Humble cannot count them."""
    for other in node.get_node_names_and_namespaces():
        with suppress(RuntimeError):  # That node has just gone.
            for name, types in node.get_service_names_and_types_by_node(*other):
                if "ormot_ros/srv/SetDescription" in types:
                    yield name
