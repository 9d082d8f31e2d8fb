import os
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from support.installs import SENTENCE, copy_source, is_her_alone, run, running, write_bag

from benchmarks.probe import Probe

OURS = ("ormot_ros", "vision_msgs", "tf2_msgs", "foxglove_msgs", "ffmpeg_image_transport_msgs")
SITE_PACKAGES = Path(sysconfig.get_path("purelib")).relative_to(sys.prefix)
METADATA = "from setuptools import build_meta as b; b.prepare_metadata_for_build_wheel('.')"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a git URL. `pip install` of that URL builds and installs this same wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    source = copy_source(folder / "source")
    git = ("git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org")
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "-m", "Test")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", f"git+{source.as_uri()}", cwd=folder)
    return next(folder.glob("*.whl"))


def environment_without_us(prefix):
    """Make a venv that links to everything in this one but our package, to spare a second torch."""
    venv.create(prefix, symlinks=True, system_site_packages="AMENT_PREFIX_PATH" in os.environ)
    for folder in ("lib", SITE_PACKAGES):
        for entry in Path(sys.prefix, folder).iterdir():
            link = prefix / folder / entry.name
            if not link.exists() and not any(name in entry.name for name in OURS):
                link.symlink_to(entry)
    variables = dict(os.environ)
    libraries = variables.get("LD_LIBRARY_PATH", "")
    variables["LD_LIBRARY_PATH"] = libraries.replace(sys.prefix, str(prefix))
    return variables


def test_the_wheel_holds_every_file_of_the_package_and_its_configuration(wheel, pytestconfig):
    root = pytestconfig.rootpath
    wanted = {
        str(path.relative_to(root))
        for folder in ("ormot_ros", "config", "launch")
        for path in (root / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        held = {name.rpartition("share/ormot_ros/")[2] for name in archive.namelist()}
    assert wanted <= held


def test_the_installed_node_tracks_whom_the_sentence_means(wheel, tmp_path):
    prefix = tmp_path / "a venv"
    away = {"cwd": tmp_path, "env": environment_without_us(prefix)}
    run(prefix / "bin/python", "-m", "pip", "install", "--no-index", wheel, **away)
    ormot, bag = prefix / "bin/ormot", write_bag(tmp_path / "street.bag", seconds=30)
    with Probe() as probe:
        name = f"{probe.namespace}/ormot"
        options = ("-r", f"__ns:={probe.namespace}", "-r", "image:=/replay/image")
        with (
            running(ormot, "node", "--ros-args", *options, "-p", "profile:=cpu", **away),
            running(ormot, "replay", bag, "--wait", "--loop", "--node", name, **away),
        ):
            run(ormot, "describe", SENTENCE, "--node", name, "--timeout", "60", **away)
            assert probe.tracks.wait(is_her_alone, timeout_s=300)


def test_a_sourced_ros_gets_no_ros_wheels(tmp_path):
    source = copy_source(tmp_path / "source")
    sourced = os.environ | {"AMENT_PREFIX_PATH": str(tmp_path / "jazzy")}
    run(sys.executable, "-c", METADATA, cwd=source, env=sourced)
    metadata = next(source.glob("*.dist-info/METADATA")).read_text()
    assert "Requires-Dist: torch" in metadata
    assert "Requires-Dist: ros-" not in metadata
