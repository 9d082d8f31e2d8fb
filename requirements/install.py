"""What `make install` runs: sets up `.venv` from the Python that runs this file."""

import importlib.metadata
import importlib.util
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE.parent / ".venv"
SITE_PACKAGES = Path(sysconfig.get_path("purelib", "posix_prefix", {"base": str(VENV)}))
REPORT_GPU = "from ormot_ros.settings.hardware import probe_gpu; print('GPU:', probe_gpu().summary)"


def main() -> None:
    """Install the checkout as editable, with all that the demo, tests and benchmarks need."""
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("ormot_ros needs Python 3.10 or newer: run make with PYTHON=python3.12, say")
    entries = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    sourced = any(entry and Path(entry) != VENV for entry in entries)
    if sourced and (SITE_PACKAGES / "ros_wheels_bootstrapper").exists():
        sys.exit(f"{VENV} holds PyPI's ROS, which clashes with the one sourced: remove that folder")
    if not (VENV / "bin/pip").exists():
        # A sourced ROS imports libraries that the system's Python holds.
        venv.create(VENV, with_pip=True, symlinks=True, system_site_packages=sourced)
    constraints = keep_cuda_torch() or HERE / "pins.txt"
    for packages in (
        ["--constraint", HERE / "pins.txt", "pip"],
        ["--constraint", constraints, "--editable", f"{HERE.parent}[dev]"],
        ["--constraint", HERE / "pins.txt", "--no-deps", "-r", HERE / "eval-opencv.txt"],
    ):
        run("-m", "pip", "install", *packages)
    run("-c", REPORT_GPU)


def keep_cuda_torch() -> Path | None:
    """Lend `.venv` this Python's CUDA torch, if it has one, and give constraints that keep it.

    PyPI's build does not run on every GPU, and a Jetson's is also bound to its own NumPy.
    """
    constraints = VENV / "cuda-torch.txt"
    if constraints.exists():
        return constraints
    spec = importlib.util.find_spec("torch")
    if Path(sys.prefix) == VENV or not (spec and spec.origin):
        return None
    if subprocess.call([sys.executable, "-c", "import torch; exit(not torch.version.cuda)"]):
        return None
    try:
        kept = [f"{n}=={importlib.metadata.version(n)}" for n in ("torch", "torchvision", "numpy")]
    except importlib.metadata.PackageNotFoundError as error:
        sys.exit(f"{sys.executable} has a CUDA torch but no {error.name}: install one that matches")
    print("Keeping", ", ".join(kept), flush=True)
    (SITE_PACKAGES / "cuda-torch.pth").write_text(f"{Path(spec.origin).parents[1]}\n")
    constraints.write_text("\n".join(kept))
    return constraints


def run(*arguments: str | Path) -> None:
    """Run `.venv`'s Python, and stop if it fails: it has printed why."""
    if status := subprocess.call([VENV / "bin/python", *arguments]):
        sys.exit(status)


if __name__ == "__main__":
    main()
