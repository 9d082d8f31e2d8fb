"""What the machine offers the models."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

_DRIVER_FILES = ("/dev/nvidiactl", "/dev/nvhost-gpu", "/dev/nvgpu", "/dev/dxg")
_PROBE = "import torch; torch.ones(1, device='cuda').add(1).item(); "
_PROBE += "print(torch.cuda.mem_get_info()[0], torch.cuda.get_device_name())"


@dataclass(frozen=True)
class Gpu:
    """The memory that torch can use on the GPU, and a sentence about it."""

    free_bytes: int
    summary: str


def probe_gpu() -> Gpu:
    """Try the GPU in a process of its own, so that the caller holds no CUDA context."""
    if not any(Path(file).exists() for file in _DRIVER_FILES):
        return Gpu(0, "there is no NVIDIA GPU")
    probe = subprocess.run(
        [sys.executable, "-c", _PROBE], capture_output=True, text=True, check=False
    )
    if probe.returncode:
        cause = probe.stderr.strip().rpartition("\n")[2]
        return Gpu(0, f"there is an NVIDIA driver, but torch cannot use a GPU ({cause})")
    free, name = probe.stdout.strip().rpartition("\n")[2].split(maxsplit=1)
    return Gpu(int(free), f"{name} has {int(free) / 2**30:.1f} GiB free")
