"""Which device the models run on, found out without torch where there can be no GPU."""

from collections.abc import Iterator
from contextlib import contextmanager

from ormot_ros.errors import OrmotError
from ormot_ros.settings.engine import ComputeSettings
from ormot_ros.settings.hardware import has_nvidia_driver


def uses_gpu(compute: ComputeSettings) -> bool:
    """Tell whether the models go on a GPU."""
    if compute.device == "cpu" or (compute.device == "auto" and not has_nvidia_driver()):
        return False

    from ormot_ros.models.runtime import Runtime

    return Runtime.choose(compute).device.type == "cuda"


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
