"""Start the node, and RViz if asked."""

from pathlib import Path

import yaml
from ament_index_python.packages import get_package_share_directory
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from ormot_ros.ros.launching import end_launch, is_on

# An argument left empty is not passed on, so the defaults are the node's own.
ARGUMENTS = {
    "image": "The panorama's topic, without /compressed.",
    "odom": "The robot's odometry topic.",
    "points": "A lidar's PointCloud2 topic.",
    "scan": "A lidar's LaserScan topic.",
    "tf": "The topic of TF, where it is not /tf. Its static one is taken to end in _static.",
    "description": "Whom to track.",
    "max_referred": "Most people to publish. 1 locks on one person.",
    "profile": "auto, cpu, gpu, paper or a parameter file.",
    "params": "A parameter file to apply over the profile, or the name of one in config/.",
    "namespace": "The node's namespace.",
    "use_sim_time": "true to follow /clock.",
    "rviz": "true to start RViz too.",
}


class Text(str):
    """Is always quoted in a parameter file. Unquoted, ROS reads `n` as false and `1e3` as 1000."""


yaml.add_representer(
    Text, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"')
)


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments, and start the nodes once their values are known."""
    declared = [
        DeclareLaunchArgument(name, default_value="", description=meaning)
        for name, meaning in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_nodes)])


def _nodes(context: LaunchContext) -> list[Action]:
    given = {name: value for name in ARGUMENTS if (value := context.launch_configurations[name])}
    config = Path(get_package_share_directory("ormot_ros"), "config")
    namespace = given.get("namespace", "")
    files = [_parameter_file(given["params"], config)] if "params" in given else []
    clock = {"use_sim_time": is_on(context, "use_sim_time")} if "use_sim_time" in given else {}
    most = {"max_referred": _count(given["max_referred"])} if "max_referred" in given else {}
    texts = {
        name: ParameterValue(Text(given[name]))
        for name in ("description", "profile")
        if name in given
    }
    inputs = [(name, given[name]) for name in ("image", "odom", "points", "scan") if name in given]
    tf = [(f"/tf{end}", given["tf"] + end) for end in ("", "_static") if "tf" in given]
    nodes = [
        Node(
            package="ormot_ros",
            executable="ormot",
            arguments=["node"],
            name="ormot",
            namespace=namespace,
            remappings=inputs + tf,
            parameters=[*files, *filter(None, [texts | clock | most])],
            output="screen",
            on_exit=end_launch,
        )
    ]
    if is_on(context, "rviz"):
        nodes.append(
            Node(
                package="rviz2",
                executable="rviz2",
                arguments=["-d", str(config / "ormot.rviz")],
                namespace=namespace,
                remappings=tf,
                parameters=[clock] if clock else [],
            )
        )
    return nodes


def _count(text: str) -> int:
    if not text.isdecimal():
        raise RuntimeError(f"max_referred:={text} is not a whole number")
    return int(text)


def _parameter_file(name: str, config: Path) -> Path:
    for path in (config / f"{name}.yaml", Path(name).expanduser()):
        if path.is_file():
            return path
    # launch_ros would only warn, and start the node without it.
    raise RuntimeError(f"params:={name} is neither a file nor the name of one in {config}")
