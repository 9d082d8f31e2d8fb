"""Networks compiled by OpenVINO, converted once and kept in the user's cache."""

import contextlib
import io
import logging
import math
import os
import sys
import warnings
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ormot_ros.models.cache import cached
from ormot_ros.models.recipe import Network, Recipe

# OpenVINO and NNCF report their use to Intel unless this import fails.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

_log = logging.getLogger(__name__)
# Raise it whenever a recipe's module or the conversion changes, or old networks stay in use.
_REVISION = 1
# Pinned threads could not move out of the frame clock's way.
_OPTIONS = {"ENABLE_CPU_PINNING": False}


def compiled(recipe: Recipe) -> Network:
    """Load a network for this CPU. OpenVINO picks bfloat16 where that is faster."""

    def convert(draft: Path) -> None:
        _log.info("Optimising the %s for this CPU, once", recipe.name)
        openvino.save_model(_convert(recipe), draft / "model.xml")

    folder = cached(recipe.name, recipe.weights, (openvino.get_version(), _REVISION), convert)
    return (_steady if recipe.is_steady else _flexible)(folder / "model.xml")


def _flexible(file: Path) -> Network:
    request = openvino.Core().compile_model(file, "CPU", _OPTIONS).create_infer_request()

    def run(*inputs: Tensor) -> Sequence[Tensor]:
        arrays = [tensor.contiguous().numpy() for tensor in inputs]
        outputs = request.infer(arrays, share_inputs=True)
        return [torch.from_numpy(array) for array in outputs.to_tuple()]

    return run


def _steady(file: Path) -> Network:
    """Share a batch's rows out among the cores, which beats sharing each layer among them."""

    @lru_cache(maxsize=1)
    def requests_for(size: torch.Size) -> list[Any]:
        core = openvino.Core()
        model = core.read_model(file)
        model.reshape((1, *size[1:]))
        streams = math.gcd(size[0], len(os.sched_getaffinity(0)))
        network = core.compile_model(model, "CPU", _OPTIONS | {"NUM_STREAMS": streams})
        return [network.create_infer_request() for _ in range(size[0])]

    def run(batch: Tensor) -> Sequence[Tensor]:
        requests = requests_for(batch.shape)
        for request, row in zip(requests, batch.contiguous().split(1), strict=True):
            request.start_async([row.numpy()], share_inputs=True)
        for request in requests:
            request.wait()
        rows = [[torch.from_numpy(each.data) for each in one.output_tensors] for one in requests]
        return [torch.cat(output) for output in zip(*rows, strict=True)]

    return run


def _convert(recipe: Recipe) -> Any:
    with warnings.catch_warnings(), torch.no_grad(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        model = openvino.convert_model(
            recipe.build().float().eval(),
            example_input=tuple(recipe.example),
            input=[openvino.PartialShape(list(shape)) for shape in recipe.shapes],
        )
        return _quantise(model, recipe)


def _quantise(model: Any, recipe: Recipe) -> Any:
    logging.getLogger("torch.utils.cpp_extension").setLevel(logging.ERROR)  # NNCF looks for CUDA.
    import nncf

    nncf.set_log_level(logging.ERROR)
    if not recipe.calibration:
        return nncf.compress_weights(model, mode=nncf.CompressWeightsMode.INT8_SYM)
    samples = recipe.calibration()
    return nncf.quantize(
        model,
        nncf.Dataset([sample.numpy() for sample in samples]),
        subset_size=len(samples),
        preset=nncf.QuantizationPreset.MIXED,
        ignored_scope=nncf.IgnoredScope(types=["MatMul"], validate=False),
        advanced_parameters=nncf.AdvancedQuantizationParameters(disable_bias_correction=True),
    )
