"""Networks compiled by OpenVINO, converted once and kept in the user's cache."""

import contextlib
import io
import logging
import mmap
import sys
import warnings
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ormot_ros.models.cache import cached
from ormot_ros.models.recipe import REVISION, Array, Network, Recipe

# OpenVINO and NNCF report their use to Intel unless this import fails.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

from ormot_ros.models import pointwise  # noqa: E402

_log = logging.getLogger(__name__)
# Pinned threads could not move out of the frame clock's way.
_OPTIONS = {"ENABLE_CPU_PINNING": False}
_CPU_PROPERTIES = ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")
_SMOOTHING = 0.6
_BLOB, _MODEL = "network.blob", "model.xml"
_SIZES_IN_MEMORY = 3


def compiled(recipe: Recipe) -> Network:
    """Load a network for this CPU. OpenVINO picks bfloat16 where that is faster."""
    core = openvino.Core()
    cpu = (core.get_property("CPU", name) for name in _CPU_PROPERTIES)
    version = openvino.get_version(), REVISION, *cpu

    def compile_to(model: Any, draft: Path) -> None:
        network = core.compile_model(model, "CPU", _OPTIONS)
        (draft / _BLOB).write_bytes(network.export_model().getbuffer())

    def convert(draft: Path) -> None:
        _log.info("Optimising the %s for this CPU, once", recipe.name)
        if recipe.has_few_sizes:
            openvino.save_model(_convert(recipe), draft / _MODEL, compress_to_fp16=False)
        else:
            compile_to(_convert(recipe), draft)

    @lru_cache(_SIZES_IN_MEMORY)
    def sized(*size: int) -> Network:
        def fix(draft: Path) -> None:
            model = core.read_model(folder / _MODEL)
            model.reshape([1, *size])
            compile_to(model, draft)

        return _imported(core, cached(recipe.name, recipe.weights, (*version, size), fix), recipe)

    folder = cached(recipe.name, recipe.weights, version, convert)
    if recipe.has_few_sizes:
        sized(*recipe.example[0].shape[1:])
        return lambda batch: sized(*batch.shape[1:])(batch)
    return _imported(core, folder, recipe)


def _imported(core: Any, folder: Path, recipe: Recipe) -> Network:
    with (folder / _BLOB).open("rb") as stream:
        blob = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY)
    mapped = openvino.Tensor(np.frombuffer(blob, np.uint8), shared_memory=True)
    request = core.import_model(mapped, "CPU", _OPTIONS).create_infer_request()

    def infer(*inputs: Array) -> Sequence[Array]:
        return list(request.infer(list(map(np.ascontiguousarray, inputs))).to_tuple())

    def run(*inputs: Array) -> Sequence[Array]:
        if recipe.shapes[0][0] == 1:
            rows = map(infer, *(each[:, None] for each in inputs))
            outputs: Sequence[Array] = [np.concatenate(each) for each in zip(*rows, strict=True)]
        else:
            outputs = infer(*inputs)
        # OpenVINO runs on a repacked copy, so the file's pages would only double the memory.
        blob.madvise(mmap.MADV_DONTNEED)
        return outputs

    return run


def _convert(recipe: Recipe) -> Any:
    import torch

    with warnings.catch_warnings(), torch.no_grad(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        example = tuple(map(torch.from_numpy, recipe.example))
        model = openvino.convert_model(
            recipe.build().float().eval(),
            example_input=example,
            input=[openvino.PartialShape(list(shape)) for shape in recipe.shapes],
        )
        return _quantise(model, recipe)


def _quantise(model: Any, recipe: Recipe) -> Any:
    logging.getLogger("torch.utils.cpp_extension").setLevel(logging.ERROR)  # NNCF looks for CUDA.
    import nncf

    logging.getLogger("nncf").setLevel(logging.ERROR)
    if not recipe.calibration:
        return nncf.compress_weights(model, mode=nncf.CompressWeightsMode.INT8_ASYM)
    samples, options = recipe.calibration(), nncf.AdvancedQuantizationParameters()
    options.disable_bias_correction = True
    scope, kind = nncf.IgnoredScope(types=["MatMul"], validate=False), None
    if recipe.is_transformer:
        # The layers alone. Attention and the ends of the tower would lose more than they gain.
        ends = [".*head.*", ".*connector.*"]
        types = ["ScaledDotProductAttention", "Convolution"]
        scope = nncf.IgnoredScope(patterns=ends, types=types, validate=False)
        kind = nncf.ModelType.TRANSFORMER
        options.smooth_quant_alphas.matmul = _SMOOTHING
        options.overflow_fix = nncf.OverflowFix.ENABLE
    model = nncf.quantize(
        model,
        nncf.Dataset(samples),
        subset_size=len(samples),
        preset=nncf.QuantizationPreset.MIXED,
        model_type=kind,
        ignored_scope=scope,
        advanced_parameters=options,
    )
    if pointwise.is_faster():
        pointwise.convolve(model)
    return model
