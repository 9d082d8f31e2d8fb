"""A chat LVLM and its processor, read from a folder without running any of its code."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import transformers
from safetensors import SafetensorError

from ormot_ros.errors import OrmotError
from ormot_ros.models.devices import is_out_of_memory
from ormot_ros.models.hub import fetch
from ormot_ros.models.runtime import Runtime
from ormot_ros.settings.lvlm import LvlmSettings

# The vision tower is small and loses most from rounding, so 4-bit loading leaves it alone.
_UNQUANTISED = ["lm_head", r".*(visual|vision|connector|projector|aligner).*"]


def load_checkpoint(settings: LvlmSettings, runtime: Runtime) -> tuple[Any, Any]:
    """Give the model, on its device, and the processor."""
    folder = fetch(settings.model)
    try:
        _check_architecture(settings.model, folder)
        processor = transformers.AutoProcessor.from_pretrained(folder, trust_remote_code=False)
        if not getattr(processor, "chat_template", None):
            raise OrmotError(f"{settings.model} has no chat template; use its instruct version")
        model = transformers.AutoModelForImageTextToText.from_pretrained(
            folder,
            dtype=runtime.dtype,
            device_map=runtime.device,
            trust_remote_code=False,
            use_safetensors=True,
            **(_four_bit(runtime) if settings.four_bit else {}),
        )
    except (OSError, ValueError, ImportError, RuntimeError, SafetensorError) as error:
        if is_out_of_memory(error):
            raise OrmotError(
                f"{settings.model} does not fit in the GPU's memory; set lvlm.four_bit, choose a "
                "smaller lvlm.model or use lvlm.server"
            ) from error
        raise OrmotError(f"cannot load {settings.model}: {first_line(error)}") from error
    return model, processor


def first_line(error: Exception) -> str:
    """Shorten a library's message to the line that names the cause."""
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _check_architecture(name: str, folder: Path) -> None:
    config, _ = transformers.PreTrainedConfig.get_config_dict(folder)
    kind = config.get("model_type")
    if kind is None:
        raise OrmotError(f"{name} is not a transformers model: it lacks a config.json with a type")
    if kind not in transformers.CONFIG_MAPPING:
        raise OrmotError(
            f"transformers {transformers.__version__} does not know {name} ({kind}), and a "
            "model's own code is never run; use a checkpoint in transformers' format (often "
            "named -hf) or lvlm.server"
        )
    if transformers.CONFIG_MAPPING[kind] not in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
        raise OrmotError(f"{name} is a {kind} model, not a vision-language one; check lvlm.model")


def _four_bit(runtime: Runtime) -> dict[str, Any]:
    if find_spec("bitsandbytes") is None:
        raise OrmotError(
            "lvlm.four_bit needs bitsandbytes; run `pip install bitsandbytes`, or on a Jetson, for "
            "which PyPI's is not built, build it from source"
        )
    config = transformers.BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_compute_dtype=runtime.dtype,
        llm_int8_skip_modules=_UNQUANTISED,
    )
    return {"quantization_config": config}
