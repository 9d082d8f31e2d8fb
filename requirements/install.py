"""What `make install` runs: sets up `.venv` from the Python that runs this file."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE.parent / ".venv"
PINS, KEPT = HERE / "pins.txt", VENV / "kept-torch.txt"
SITE_PACKAGES = Path(sysconfig.get_path("purelib", "posix_prefix", {"base": str(VENV)}))
REPORT_GPU = "from ormot_ros.settings.hardware import probe_gpu; print('GPU:', probe_gpu().summary)"
DESCRIBE_TORCH = """
import json, os, torch
from importlib.metadata import version
found = {"torch": version("torch"), "cuda": torch.version.cuda or ""}
found["folder"] = os.path.dirname(os.path.dirname(torch.__file__))
try:
    import torchvision
    found |= {name: version(name) for name in ("torchvision", "numpy")}
finally:
    print(json.dumps(found))
"""
LEAST_TORCH = (2, 6)
REMEDY = (
    "Install a newer torch and a matching torchvision first. JetPack 6.2's own wheel is too old: "
    "take both from the Jetson AI Lab's package index, or use a newer NVIDIA PyTorch container."
)


def main() -> None:
    """Install the checkout as editable, with all that the demo, tests and benchmarks need."""
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("ormot_ros needs Python 3.10 or newer: run make with PYTHON=python3.12, say")
    entries = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    sourced = any(entry and Path(entry) != VENV for entry in entries)
    if sourced and (SITE_PACKAGES / "ros_wheels_bootstrapper").exists():
        sys.exit(f"{VENV} holds PyPI's ROS, which clashes with the one sourced: remove that folder")
    torch = usable_torch()
    if not (VENV / "bin/pip").exists():
        # A sourced ROS imports libraries that the system's Python holds.
        venv.create(VENV, with_pip=True, symlinks=True, system_site_packages=sourced)
    constraints = keep(torch) if torch else KEPT if KEPT.exists() else PINS
    print(f"Installing into {VENV}, which takes a few minutes", flush=True)
    for packages in (
        ["--constraint", PINS, "pip"],
        ["--constraint", constraints, "--editable", f"{HERE.parent}[dev]"],
        ["--constraint", PINS, "--no-deps", "-r", HERE / "eval-opencv.txt"],
    ):
        run("-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages)
    run("-c", REPORT_GPU)


def usable_torch() -> dict[str, str] | None:
    """Describe the user's own torch, in a new `.venv` or else in this Python, if it will do.

    PyPI's build takes 4 GB more than one for CPUs, and does not run on a Jetson. So a CUDA build
    that will not do is never replaced.
    """
    is_new = not any(VENV.glob("installed-*"))
    pythons = [VENV / "bin/python"] * is_new + [Path(sys.executable)] * (Path(sys.prefix) != VENV)
    for python in filter(Path.exists, pythons):
        probe = subprocess.run([python, "-c", DESCRIBE_TORCH], capture_output=True, text=True)
        if not probe.stdout:
            continue
        torch: dict[str, str] = json.loads(probe.stdout.splitlines()[-1])
        if tuple(map(int, torch["torch"].split(".")[:2])) < LEAST_TORCH:
            problem = f"torch {torch['torch']}, and the libraries need 2.6 or newer"
        elif "torchvision" not in torch:
            problem = f"torch {torch['torch']}, but no torchvision that works with it"
        else:
            return torch
        if torch["cuda"]:
            sys.exit(f"{python} has {problem}. {REMEDY}")
        print(f"{python} has {problem}, so PyPI's are installed", flush=True)
    return None


def keep(torch: dict[str, str]) -> Path:
    """Lend `.venv` that torch, and give constraints that keep it."""
    # A Jetson's is bound to its own NumPy, which the other pins may not suit.
    names = ("torch", "torchvision", "numpy") if torch["cuda"] else ("torch", "torchvision")
    kept = [f"{name}=={torch[name]}" for name in names]
    pins = [] if torch["cuda"] else PINS.read_text().splitlines()
    print("Keeping", ", ".join(kept), flush=True)
    if Path(torch["folder"]) != SITE_PACKAGES:
        (SITE_PACKAGES / "kept-torch.pth").write_text(f"{torch['folder']}\n")
    KEPT.write_text("\n".join([*kept, *(pin for pin in pins if pin.split("=")[0] not in names)]))
    return KEPT


def run(*arguments: str | Path) -> None:
    """Run `.venv`'s Python, and stop if it fails: it has printed why."""
    if status := subprocess.call([VENV / "bin/python", *arguments]):
        sys.exit(status)


if __name__ == "__main__":
    main()
