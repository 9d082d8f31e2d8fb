"""The device and the number format that a torch model runs in."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import torch
import transformers
from torch.nn.attention import SDPBackend, sdpa_kernel

from ormot_ros.errors import OrmotError
from ormot_ros.settings.engine import ComputeSettings

# Loading is otherwise announced with progress bars and tables of unused weights.
transformers.logging.disable_progress_bar()
transformers.logging.set_verbosity_error()

UNPLANNED_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


@dataclass(frozen=True)
class Runtime:
    """Where tensors live, in what precision, and whether tuned code paths are wanted."""

    device: torch.device
    dtype: torch.dtype
    optimise: bool

    @property
    def is_tuned_gpu(self) -> bool:
        """Whether networks run in half precision and as CUDA graphs."""
        return self.optimise and self.device.type == "cuda"

    def attention_for_any_shape(self) -> AbstractContextManager[object]:
        """Do without cuDNN's attention, which spends about a second planning for each new shape."""
        if not self.is_tuned_gpu:
            return nullcontext()
        return sdpa_kernel(UNPLANNED_ATTENTION)

    @classmethod
    def choose(cls, compute: ComputeSettings) -> "Runtime":
        """Take half precision only where the hardware has it: emulated, it is slower."""
        device = _device(compute.device)
        dtype = torch.float32
        if device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
            dtype = torch.bfloat16 if native else torch.float16
        elif compute.optimise and torch.cpu._is_avx512_bf16_supported():
            dtype = torch.bfloat16
        return cls(device, dtype, compute.optimise)


def _device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name)
    except RuntimeError as error:
        raise OrmotError(f"compute.device must be auto, cpu or cuda, not {name!r}") from error
    if device.type == "cuda" and not torch.cuda.is_available():
        raise OrmotError(f"compute.device is {name}, but torch {torch.__version__} sees no GPU")
    return device
