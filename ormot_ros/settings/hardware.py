"""What the machine offers the models."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import psutil

_DRIVER_FILES = ("/dev/nvidiactl", "/dev/nvhost-gpu", "/dev/nvgpu", "/dev/dxg")
_PROBE = "import torch; torch.ones(1, device='cuda').add(1).item(); "
_PROBE += "gpu = torch.cuda.get_device_properties(0); "
_PROBE += "print(torch.cuda.mem_get_info()[0], int(gpu.is_integrated), gpu.name)"


@dataclass(frozen=True)
class Gpu:
    """The memory that torch can use on the GPU, and a sentence about it."""

    free_bytes: int
    summary: str


def has_nvidia_driver() -> bool:
    """Tell whether there may be a GPU, which is far quicker than asking torch."""
    return any(Path(file).exists() for file in _DRIVER_FILES)


def probe_gpu() -> Gpu:
    """Try the GPU in a process of its own, so that the caller holds no CUDA context."""
    if not has_nvidia_driver():
        return Gpu(0, "there is no NVIDIA GPU")
    probe = subprocess.run(
        [sys.executable, "-c", _PROBE], capture_output=True, text=True, check=False
    )
    if probe.returncode:
        cause = probe.stderr.strip().rpartition("\n")[2]
        return Gpu(0, f"there is an NVIDIA driver, but torch cannot use a GPU ({cause})")
    reported, is_integrated, name = probe.stdout.strip().rpartition("\n")[2].split(maxsplit=2)
    # A Jetson shares the machine's memory, and CUDA counts the page cache there as taken.
    free = psutil.virtual_memory().available if int(is_integrated) else int(reported)
    return Gpu(free, f"{name} has {free / 2**30:.1f} GiB free")
