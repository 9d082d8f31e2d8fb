"""Work on a GPU, recorded once as a CUDA graph and then replayed.

Launched from Python, a network's hundreds of small kernels take several times as long as they run.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from ormot_ros.models.runtime import UNPLANNED_ATTENTION

_WARM_UP_STEPS = 3


def capture(step: Callable[[], None], device: torch.device) -> Callable[[], None]:
    """Record a step on a GPU. This runs it a few times, so the state must be set afterwards."""
    if device.type != "cuda":
        return step
    # A graph has one shape, so here cuDNN's plan for it pays.
    with torch.cuda.device(device), sdpa_kernel([SDPBackend.CUDNN_ATTENTION, *UNPLANNED_ATTENTION]):
        # The first steps allocate memory and choose kernels, which must not be recorded.
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(_WARM_UP_STEPS):
                step()
        torch.cuda.current_stream().wait_stream(stream)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
            step()
    return graph.replay


def replayed(module: torch.nn.Module, batch: int | None) -> Callable[[Tensor], Sequence[Tensor]]:
    """Record a module for the size of its input. Each call overwrites the last one's outputs.

    Fewer rows than `batch`, or than were recorded, are padded, so one recording serves any crowd.
    """
    recordings: list[_Recording] = []

    def run(pixels: Tensor) -> Sequence[Tensor]:
        if not (recordings and recordings[0].fits(pixels)):
            recordings.clear()
            rows = max(len(pixels), batch or 0)
            recordings.append(_Recording(module, pixels.new_zeros(rows, *pixels.shape[1:])))
        return recordings[0].replay(pixels)

    return run


class _Recording:
    def __init__(self, module: torch.nn.Module, pixels: Tensor) -> None:
        self._pixels = pixels
        # Exporting leaves out the model's checks and uploads, which a graph cannot hold.
        self._module = torch.export.export(module, (pixels,)).module()
        self._replay = capture(self._step, pixels.device)

    def fits(self, pixels: Tensor) -> bool:
        return pixels.shape[1:] == self._pixels.shape[1:] and len(pixels) <= len(self._pixels)

    def replay(self, pixels: Tensor) -> Sequence[Tensor]:
        self._pixels[: len(pixels)] = pixels
        self._replay()
        return [output[: len(pixels)] for output in self._outputs]

    def _step(self) -> None:
        self._outputs: Sequence[Tensor] = self._module(self._pixels)
