"""The LVLM's settings."""

from dataclasses import dataclass

from ormot_ros.settings.declaration import setting


@dataclass(frozen=True)
class LvlmSettings:
    """Which LVLM answers, and where it runs."""

    model: str = setting(
        "HuggingFaceTB/SmolVLM-256M-Instruct",
        "A hub id or a local folder; with a server, the name that it serves.",
    )
    server: str = setting(
        "", "Base URL of an OpenAI-compatible server. Empty runs the model on board."
    )
