import argparse
import pkgutil
import subprocess
import sys

import pytest

from ormot_ros import cli, commands
from ormot_ros.commands import track
from ormot_ros.errors import OrmotError
from ormot_ros.settings import options

COMMANDS = [entry.name for entry in pkgutil.iter_modules(commands.__path__)]
TRACK = ["track", "in.bag", "-d", "anyone", "--out", "out"]


def settings_of(*words):
    parser = argparse.ArgumentParser()
    options.add_settings_options(parser)
    return options.settings_from(parser.parse_args(["--profile", "cpu", *words]))


def test_help_lists_the_commands_and_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ormot_ros", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "ormot_ros.cli" in imported
    assert not imported & {"numpy", "cv2", "av", "torch", "scipy", "rclpy", "rosbags", "pydantic"}
    assert all(command in done.stdout for command in COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as leaving:
        cli.main([command, "--help"])
    assert leaving.value.code == 0
    assert f"usage: ormot {command}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("error", "status", "said"),
    [
        (OrmotError("no bag"), 1, "ormot: no bag\n"),
        (OSError(28, "No space left"), 1, "ormot: [Errno 28] No space left\n"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_a_failure_is_one_line_and_a_status(monkeypatch, capsys, error, status, said):
    def fail(arguments):
        raise error

    monkeypatch.setattr(track, "run", fail)
    assert cli.main(TRACK) == status
    assert capsys.readouterr().err == said


def test_ros_arguments_reach_the_command_untouched(monkeypatch):
    seen = []
    monkeypatch.setattr(track, "run", seen.append)
    assert cli.main([*TRACK, "--ros-args", "-p", "a:=1"]) == 0
    assert seen[0].ros_args == ["--ros-args", "-p", "a:=1"]


def test_set_reads_each_value_in_its_settings_type():
    settings = settings_of(
        *("--set", "max_referred=1", "--set", "camera.height_m=2e0"),
        *("--set", "compute.optimise=false", "--set", "camera.frame_id=no: {a=1}"),
    )
    assert (settings.max_referred, settings.camera.height_m) == (1, 2.0)
    assert (settings.compute.optimise, settings.camera.frame_id) == (False, "no: {a=1}")


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [
        ("max_referred", "NAME=VALUE"),
        ("max_refered=1", "did you mean max_referred"),
        ("max_referred=[", "max_referred must be a whole number"),
    ],
)
def test_a_bad_set_is_refused_by_name(assignment, cause):
    with pytest.raises(OrmotError, match=cause):
        settings_of("--set", assignment)
