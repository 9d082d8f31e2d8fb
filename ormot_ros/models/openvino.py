"""Networks compiled by OpenVINO, converted once and kept in the user's cache."""

import hashlib
import logging
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from platformdirs import user_cache_path
from torch import Tensor

from ormot_ros.models.network import Network, Recipe

# OpenVINO and NNCF report their use to Intel unless this import fails.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

_log = logging.getLogger(__name__)


def compiled(recipe: Recipe) -> Network:
    """Load a network for this CPU. OpenVINO picks bfloat16 where that is faster."""
    folder = user_cache_path("ormot_ros", ensure_exists=True) / _cache_name(recipe)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            _log.info("Optimising the %s for this CPU, once", recipe.name)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                draft = Path(scratch) / "draft"
                openvino.save_model(_convert(recipe), draft / "model.xml")
                draft.rename(folder)
    # Pinned threads could not move out of the frame clock's way.
    model = openvino.Core().compile_model(
        folder / "model.xml", "CPU", {"ENABLE_CPU_PINNING": False}
    )
    request = model.create_infer_request()

    def run(*inputs: Tensor) -> Sequence[Tensor]:
        outputs = request.infer([tensor.contiguous().numpy() for tensor in inputs])
        return [torch.from_numpy(array) for array in outputs.to_tuple()]

    return run


def _cache_name(recipe: Recipe) -> str:
    files = sorted(recipe.weights.resolve().glob("*.safetensors"))
    versions = [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    digest = hashlib.sha256(repr((versions, openvino.get_version())).encode()).hexdigest()
    return f"{recipe.name.replace(' ', '-')}-{digest[:16]}"


def _convert(recipe: Recipe) -> Any:
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        model = openvino.convert_model(
            recipe.build().float().eval(),
            example_input=tuple(recipe.example),
            input=[openvino.PartialShape(list(shape)) for shape in recipe.shapes],
        )
    return _quantise(model, recipe.calibration()) if recipe.calibration else model


def _quantise(model: Any, samples: Sequence[Tensor]) -> Any:
    import nncf

    nncf.set_log_level(logging.ERROR)
    return nncf.quantize(
        model,
        nncf.Dataset([sample.numpy() for sample in samples]),
        subset_size=len(samples),
        preset=nncf.QuantizationPreset.MIXED,
        ignored_scope=nncf.IgnoredScope(types=["MatMul"], validate=False),
        advanced_parameters=nncf.AdvancedQuantizationParameters(disable_bias_correction=True),
    )
