import json
import os
import shutil
import subprocess
import sys

import pytest
from support.installs import ROOT, run

AWKWARD = 'it\'s "a" $(shell touch x) $HOME `touch x`; {b} \\ #c 100%\né'
KEEP = "import install; print((torch := install.usable_torch()) and install.keep(torch))"


@pytest.fixture
def checkout(tmp_path):
    """The Makefile, beside a `.venv` whose Python only prints its arguments."""
    shutil.copy(ROOT / "Makefile", tmp_path)
    python = tmp_path / ".venv/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text("#!/usr/bin/env python3\nimport json, sys\nprint(json.dumps(sys.argv[3:]))")
    python.chmod(0o755)
    return tmp_path


@pytest.fixture
def installer(tmp_path):
    """The options that run a copy of the installer, whose `.venv` is empty."""
    (tmp_path / ".venv/lib/python{}.{}/site-packages".format(*sys.version_info)).mkdir(parents=True)
    return {"cwd": shutil.copytree(ROOT / "requirements", tmp_path / "requirements")}


def python_with_torch(folder, cuda, torch="2.8.0a0+nv25.6"):
    versions = {"torch": torch, "torchvision": "0.20.0a0", "numpy": "1.26.4"}
    for name, version in versions.items():
        (folder / f"{name}-{version}.dist-info").mkdir(parents=True)
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        (folder / f"{name}-{version}.dist-info/METADATA").write_text(metadata)
    (folder / "torchvision.py").touch()
    (folder / "torch").mkdir()
    (folder / "torch/__init__.py").write_text(f"class version: cuda = {cuda!r}")
    return os.environ | {"PYTHONPATH": str(folder)}


@pytest.mark.parametrize(
    ("target", "variable"), [("demo", "INPUT"), ("demo", "DESCRIPTION"), ("bench", "DATA")]
)
def test_text_reaches_the_program_unchanged(checkout, target, variable):
    make = ("make", "-s", "-o", "install", target, f"{variable}={AWKWARD}")
    printed = run(*make, cwd=checkout, env=os.environ | {"MAKEFLAGS": "", "MAKELEVEL": "0"})
    assert json.loads(printed) == [f"--{variable.lower()}={AWKWARD}"]
    assert not (checkout / "x").exists()


def test_an_existing_cuda_torch_is_kept(installer, tmp_path):
    jetson = python_with_torch(tmp_path / "jetson", cuda="12.6")
    run(sys.executable, "-c", KEEP, env=jetson, **installer)
    assert "torch==2.8.0a0+nv25.6" in (tmp_path / ".venv/kept-torch.txt").read_text().split()
    assert next(tmp_path.glob(".venv/**/*.pth")).read_text().strip() == str(tmp_path / "jetson")


def test_a_torch_for_cpus_is_kept_with_the_other_pins(installer, tmp_path):
    laptop = python_with_torch(tmp_path / "laptop", cuda=None, torch="2.9.1+cpu")
    run(sys.executable, "-c", KEEP, env=laptop, **installer)
    lines = (tmp_path / ".venv/kept-torch.txt").read_text().splitlines()
    assert [line for line in lines if line.startswith("torch==")] == ["torch==2.9.1+cpu"]
    assert any(line.startswith("openvino==") for line in lines)


def test_an_old_torch_for_cpus_is_passed_over(installer, tmp_path):
    laptop = python_with_torch(tmp_path / "laptop", cuda=None, torch="2.1.0")
    assert run(sys.executable, "-c", KEEP, env=laptop, **installer).endswith("installed\nNone\n")


def test_jetpacks_old_torch_is_refused_before_anything_is_installed(installer, tmp_path):
    jetson = python_with_torch(tmp_path / "jetson", cuda="12.6", torch="2.5.0a0+nv24.8")
    done = subprocess.run(
        [sys.executable, "install.py"], env=jetson, capture_output=True, text=True, **installer
    )
    assert done.returncode == 1
    assert "need 2.6 or newer" in done.stderr
    assert not (tmp_path / ".venv/bin").exists()


def test_a_venv_with_ros_wheels_is_refused_once_a_ros_is_sourced(installer, tmp_path):
    (next(tmp_path.glob(".venv/lib/*/site-packages")) / "ros_wheels_bootstrapper").mkdir()
    sourced = os.environ | {"AMENT_PREFIX_PATH": str(tmp_path / "jazzy")}
    done = subprocess.run(
        [sys.executable, "install.py"], env=sourced, capture_output=True, text=True, **installer
    )
    assert done.returncode == 1
    assert "remove that folder" in done.stderr
