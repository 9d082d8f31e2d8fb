"""The device and the number format that a torch model runs in."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from ormot_ros.errors import OrmotError
from ormot_ros.settings.engine import ComputeSettings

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


def is_out_of_memory(error: Exception) -> bool:
    """Recognise a full GPU, whether torch's allocator, the driver or a CUDA library met it."""
    return "out of memory" in str(error) or "ALLOC_FAILED" in str(error)


@contextmanager
def reporting_a_full_gpu() -> Iterator[None]:
    """Say what to do when the GPU's memory runs out."""
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise OrmotError(
            "the GPU ran out of memory; free some, set lvlm.four_bit or use lvlm.server"
        ) from error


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
