"""The package built by colcon, and driven by the real ROS 2 command line."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from rcl_interfaces.srv import GetParameters
from support.installs import SENTENCE, copy_source, is_at_her, is_her_alone, run, running, write_bag

from benchmarks.probe import Probe

needs_ros2 = pytest.mark.skipif(not shutil.which("ros2"), reason="there is no ros2 command")
PRINT_ENVIRONMENT = "import json, os; print(json.dumps(dict(os.environ)))"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """The options that run a command in the built and sourced workspace."""
    folder = tmp_path_factory.mktemp("workspace")
    source = copy_source(folder / "src/ormot_ros")
    (source / ".venv").symlink_to(sys.prefix)
    environment = {"AMENT_PREFIX_PATH": sys.prefix, **os.environ}
    environment.pop("VIRTUAL_ENV", None)
    if "AMENT_PREFIX_PATH" not in os.environ:
        environment["PATH"] = f"{sys.prefix}/bin{os.pathsep}{environment['PATH']}"
    run("colcon", "build", cwd=folder, env=environment)
    script = '. install/setup.sh && "$0" -c "$1"'
    sourced = run(
        "sh", "-c", script, sys.executable, PRINT_ENVIRONMENT, cwd=folder, env=environment
    )
    return {"cwd": folder, "env": json.loads(sourced)}


def launch(file, **arguments):
    words = [f"{name}:={value}" for name, value in ({"profile": "cpu"} | arguments).items()]
    return ("ros2", "launch", "ormot_ros", f"{file}.launch.py", *words)


def test_the_workspace_holds_the_code_the_interfaces_and_the_profiles(workspace):
    prefix = workspace["cwd"] / "install/ormot_ros"
    code = (
        "from ormot_ros import cli, srv; from ormot_ros.settings.profiles import config_folder;"
        "print(cli.__file__, srv.__file__, config_folder() / 'cpu.yaml', sep='\\n')"
    )
    for line in run(sys.executable, "-c", code, **workspace).splitlines():
        assert Path(line).is_relative_to(prefix)
        assert Path(line).is_file()
    assert "replay" in run(prefix / "lib/ormot_ros/ormot", "--help", **workspace)


@needs_ros2
def test_ros2_replays_a_jrdb_bag_sets_the_sentence_and_echoes_the_tracks(workspace, tmp_path):
    bag = write_bag(tmp_path / "a café.bag", seconds=60)
    with Probe() as probe:
        node = f"{probe.namespace}/ormot"
        command = launch("replay", bag=bag, namespace=probe.namespace, loop=True, params="jrdb")
        with running(*command, **workspace) as process:
            call = ("ros2", "service", "call", f"{node}/set_description")
            request = ("ormot_ros/srv/SetDescription", f"{{description: '{SENTENCE}'}}")
            assert "success=True" in run(*call, *request, **workspace)
            probe.tracks.wait(is_her_alone, timeout_s=300)
            echo = ("ros2", "topic", "echo", "--no-daemon", "--once", "--filter", "m.detections")
            echoed = run(*echo, f"{node}/tracks", "vision_msgs/msg/Detection2DArray", **workspace)
    (detection,) = next(yaml.safe_load_all(echoed))["detections"]
    assert is_at_her(**detection["bbox"]["center"]["position"])
    assert process.returncode == 0


@needs_ros2
def test_the_launch_ends_well_with_the_recording(workspace, tmp_path):
    bag = write_bag(tmp_path / "short.bag", seconds=1)
    assert "Playing" in run(*launch("replay", bag=bag), **workspace)


@needs_ros2
@pytest.mark.parametrize(
    "sentence", ["n", "1e3", 'it\'s a: "b", {c} := [d] #e\n$(env HOME) `f` \\n 红色 🧥 ']
)
def test_a_sentence_stays_text_and_outranks_the_parameter_file(workspace, tmp_path, sentence):
    with Probe() as probe:
        file = tmp_path / "robot.yaml"
        values = {"description": "a cyclist", "node.autostart": False}
        file.write_text(yaml.safe_dump({f"{probe.namespace}/ormot": {"ros__parameters": values}}))
        command = launch(
            "ormot", description=sentence, params=file, max_referred=1, namespace=probe.namespace
        )
        with running(*command, **workspace):
            names = [*values, "max_referred"]
            reply = probe.call("get_parameters", GetParameters, names=names)
            while not reply.values:
                reply = probe.call("get_parameters", GetParameters, names=names)
    assert reply.values[0].string_value == sentence
    assert not reply.values[1].bool_value
    assert reply.values[2].integer_value == 1


@needs_ros2
@pytest.mark.parametrize(
    ("file", "argument"), [("replay", "bag"), ("ormot", "profile"), ("ormot", "params")]
)
def test_a_failure_ends_the_launch_and_names_its_cause(workspace, file, argument):
    command = launch(file, **{argument: "nowhere"})
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **workspace)
    assert done.returncode == 1
    assert "nowhere" in done.stdout + done.stderr
