"""Play a recording into the node on simulated time, starting when the models are ready."""

from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.actions import Node

from ormot_ros.ros.launching import end_launch, is_on

# An argument left empty is not passed on, so the defaults are those of `ormot replay`.
OPTIONS = {
    "topic": "The bag's image topic, where it is not the panorama.",
    "rate": "Frames a second, for a folder of images.",
    "speed": "2 plays twice as fast.",
}
ON_REPLAY = {
    **{name: f"/replay/{name}" for name in ("image", "odom", "points", "scan", "tf")},
    "use_sim_time": "true",
}


def generate_launch_description() -> LaunchDescription:
    """Take the arguments of ormot.launch.py too."""
    node = PythonLaunchDescriptionSource(str(Path(__file__).with_name("ormot.launch.py")))
    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="A ROS 1 or 2 bag, a video or a folder."),
            DeclareLaunchArgument("loop", default_value="", description="true to play for ever."),
            *(
                DeclareLaunchArgument(name, default_value="", description=meaning)
                for name, meaning in OPTIONS.items()
            ),
            IncludeLaunchDescription(node, launch_arguments=ON_REPLAY.items()),
            OpaqueFunction(function=_replay),
        ]
    )


def _replay(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    options = [f"--{name}={given[name]}" for name in OPTIONS if given[name]]
    loop = ["--loop"] if is_on(context, "loop") else []
    bag = Path(given["bag"]).expanduser().absolute()
    return [
        Node(
            package="ormot_ros",
            executable="ormot",
            arguments=["replay", str(bag), "--wait", *options, *loop],
            namespace=given["namespace"],
            output="screen",
            on_exit=end_launch,
        )
    ]
