"""Builds the ROS interfaces for pip, with the CMake files that colcon uses."""

import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from setuptools import Command, Distribution, setup

ROOT = Path(__file__).resolve().parent
STAND_INS = ROOT / "resource/stand_ins"
SITE_PACKAGES = "lib/python{}.{}/site-packages".format(*sys.version_info)


def sourced_prefixes() -> list[Path]:
    """List the sourced ROS installs, leaving out the environment that we install into."""
    entries = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    prefixes = [Path(entry) for entry in entries if Path(entry) != Path(sys.prefix)]
    unsourced = sorted(Path("/opt/ros").glob("*/share/rclpy"))
    if unsourced and not prefixes:
        # PyPI's ROS would load its own libraries in place of that install's once it is sourced.
        sys.exit(f"ROS 2 is installed but not sourced: run '. {unsourced[-1].parents[1]}/setup.sh'")
    return prefixes


def requirements(name: str) -> list[str]:
    """Read one file of `requirements/`."""
    lines = (ROOT / "requirements" / f"{name}.txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


SOURCED = sourced_prefixes()
USE_WHEELS = not SOURCED and (sys.platform, platform.machine()) == ("linux", "x86_64")


class InstallInterfaces(Command):
    """Takes the place of `install_data`, the one step that editable installs run too."""

    def initialize_options(self) -> None:
        """Take no options."""

    def finalize_options(self) -> None:
        """Take no options."""

    def run(self) -> None:
        """Build into a scratch prefix, and split that between the wheel's code and its data."""
        install = self.get_finalized_command("install")
        with tempfile.TemporaryDirectory() as scratch:
            prefix = Path(scratch) / "prefix"
            if SOURCED or USE_WHEELS:
                build_with_cmake(ROOT, prefix)
                for messages in filter(is_lacking, filter(Path.is_dir, STAND_INS.iterdir())):
                    build_with_cmake(stand_in(messages, Path(scratch)), prefix)
                move_generated_modules(prefix, Path(install.install_lib))
            else:
                self.warn("no ROS 2 is sourced, so only the offline commands will work")
                shutil.copytree(ROOT / "config", prefix / "share/ormot_ros/config")
            shutil.copytree(prefix, install.install_data, dirs_exist_ok=True)


def is_lacking(messages: Path) -> bool:
    """Tell whether ROS lacks the real package for which a folder of messages stands in."""
    return not any((ros / "share" / messages.name / "package.xml").is_file() for ros in SOURCED)


def stand_in(messages: Path, scratch: Path) -> Path:
    """Make an ament package of a folder of messages."""
    source = scratch / "source" / messages.name
    shutil.copytree(messages, source / "msg")
    shutil.copy(ROOT / "resource/interfaces.cmake", source)
    for template in STAND_INS.glob("*.in"):
        (source / template.stem).write_text(template.read_text().replace("@NAME@", messages.name))
    return source


def build_with_cmake(source: Path, prefix: Path) -> None:
    """Build one ament package, and install it under `prefix`."""
    build = prefix.parent / source.name
    ros = SOURCED or [Path(importlib.util.find_spec("ament_package").origin).parents[4]]
    # pip's isolated build hides the PYTHONPATH that sourcing ROS had set.
    layouts = (SITE_PACKAGES, "local/" + SITE_PACKAGES.replace("site", "dist"))
    modules = [each / layout for each in ros for layout in layouts]
    environment = os.environ | {
        "AMENT_PREFIX_PATH": os.pathsep.join(map(str, ros)),
        "CMAKE_PREFIX_PATH": os.pathsep.join(map(str, ros)),
        "PYTHONPATH": os.pathsep.join(map(str, [*modules, *filter(None, sys.path)])),
    }
    options = {
        "BUILD_TESTING": "OFF",
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_INSTALL_PREFIX": prefix,
        "PYTHON_EXECUTABLE": sys.executable,
        "PYTHON_INSTALL_DIR": SITE_PACKAGES,
        "Python3_EXECUTABLE": sys.executable,
        "RELOCATABLE": "ON",
    }
    if not shutil.which("cmake"):
        sys.exit("The ROS interfaces need a compiler: apt install cmake g++ make python3-dev")
    for arguments in (
        ["-Wno-dev", "-S", source, "-B", build, *(f"-D{k}={v}" for k, v in options.items())],
        ["--build", build, "--target", "install", "--parallel", str(os.cpu_count())],
    ):
        subprocess.run(["cmake", *arguments], env=environment, check=True)


def move_generated_modules(prefix: Path, destination: Path) -> None:
    """Keep only what rosidl wrote: setuptools installs the source, or points at the checkout."""
    modules = prefix / SITE_PACKAGES
    for pattern in (
        "*/*.so",
        "*/action/*.py",
        "*/msg/*.py",
        "*/srv/*.py",
        "*_msgs/__init__.py",
    ):
        for file in modules.glob(pattern):
            target = destination / file.relative_to(modules)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, target)
    shutil.rmtree(modules)


class RosDistribution(Distribution):
    """Declares the compiled code and data that CMake adds, which setuptools cannot see."""

    def has_ext_modules(self) -> bool:
        """Tag the wheel with this Python and platform."""
        return True

    def has_data(self) -> bool:
        """Have an editable install run `install_data`, as other installs do for `data_files`."""
        return True


if USE_WHEELS:
    ros_runtime = requirements("ros-wheels")
    ros_build = ros_runtime + requirements("ros-wheels-build")
    ros_tools = [*ros_build, "colcon-bash", "colcon-ros"]
else:
    ros_runtime = ros_tools = []
    ros_build = requirements("ros-sourced-build") if SOURCED else []

setup(
    version=ElementTree.parse(ROOT / "package.xml").findtext("version"),
    install_requires=requirements("runtime") + ros_runtime,
    extras_require={
        "eval": requirements("eval") + requirements("eval-opencv"),
        "four-bit": ["bitsandbytes"],
        "dev": requirements("eval") + requirements("dev") + ros_tools,
    },
    setup_requires=ros_build,
    data_files=[("share/ormot_ros", ["package.xml"])],
    distclass=RosDistribution,
    cmdclass={"install_data": InstallInterfaces},
)
