"""Model files, from a local folder, the Hugging Face cache or the hub."""

import json
from pathlib import Path
from typing import Any

from huggingface_hub import constants, snapshot_download
from huggingface_hub.errors import (
    HfHubHTTPError,
    HFValidationError,
    LocalEntryNotFoundError,
)

from ormot_ros.errors import OrmotError

_WANTED = ["*.json", "*.txt", "*.jinja", "*.model", "*.safetensors"]


def fetch(model: str) -> Path:
    """Give the folder that holds a model. Once it is cached whole, the network is left alone."""
    if Path(model).expanduser().is_dir():
        return Path(model).expanduser()
    try:
        return _cached(model) or Path(snapshot_download(model, allow_patterns=_WANTED))
    except HFValidationError as error:
        raise OrmotError(f"the model {model!r} is neither a folder nor a hub id") from error
    except (HfHubHTTPError, OSError) as error:
        raise OrmotError(_explain(model, error)) from error


def model_config(folder: Path) -> dict[str, Any]:
    """Give a model's configuration, which is empty unless it is in transformers' format."""
    try:
        return dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _cached(model: str) -> Path | None:
    try:
        folder = Path(snapshot_download(model, allow_patterns=_WANTED, local_files_only=True))
    except LocalEntryNotFoundError:
        return None
    return folder if any(folder.glob("*.safetensors")) else None


def _explain(model: str, error: BaseException) -> str:
    refusal = error if isinstance(error, HfHubHTTPError) else error.__cause__
    if isinstance(refusal, HfHubHTTPError) and refusal.response.status_code in (401, 403, 404):
        status = refusal.response.status_code
        return f"the hub has no model {model!r} that you may read (HTTP {status}); check the name"
    if not isinstance(error, HfHubHTTPError | LocalEntryNotFoundError):
        return f"cannot download {model!r}: {error}"
    cause = "HF_HUB_OFFLINE is set" if constants.HF_HUB_OFFLINE else "the hub is unreachable"
    return f"the model {model!r} is not cached and {cause}; run `ormot download` while online"
