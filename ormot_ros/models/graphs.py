"""Work on a GPU, recorded once as a CUDA graph and then replayed.

Launched from Python, a network's hundreds of small kernels take several times as long as they run.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from ormot_ros.models.runtime import UNPLANNED_ATTENTION

_WARM_UP_STEPS = 3


def capture(step: Callable[[], None], device: torch.device) -> torch.cuda.CUDAGraph | None:
    """Record a step on a GPU. This runs it a few times, so the state must be set afterwards."""
    if device.type != "cuda":
        return None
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
    return graph


def replayed(module: torch.nn.Module) -> Callable[[Tensor], Sequence[Tensor]]:
    """Record a module for the size of its input. Each call overwrites the last one's outputs."""

    @lru_cache(maxsize=1)
    def recording(size: torch.Size, device: torch.device) -> _Recording:
        return _Recording(module, torch.zeros(size, device=device))

    return lambda pixels: recording(pixels.shape, pixels.device).replay(pixels)


class _Recording:
    def __init__(self, module: torch.nn.Module, pixels: Tensor) -> None:
        self._pixels = pixels
        # Exporting leaves out the model's checks and uploads, which a graph cannot hold.
        self._module = torch.export.export(module, (pixels,)).module()
        self._graph = capture(self._step, pixels.device)

    def replay(self, pixels: Tensor) -> Sequence[Tensor]:
        self._pixels.copy_(pixels)
        assert self._graph
        self._graph.replay()
        return self._outputs

    def _step(self) -> None:
        self._outputs: Sequence[Tensor] = self._module(self._pixels)
