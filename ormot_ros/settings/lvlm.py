"""The LVLM's settings."""

from dataclasses import dataclass

from ormot_ros.settings.declaration import setting

FAMILY_NAMES = (
    "qwen2.5-vl",
    "qwen3-vl",
    "qwen3.5",
    "internvl3.5",
    "llava-next",
    "deepseek-vl",
    "generic",
)


@dataclass(frozen=True)
class LvlmSettings:
    """Which LVLM answers, and where it runs."""

    model: str = setting(
        "HuggingFaceTB/SmolVLM-500M-Instruct",
        "A hub id or a local folder; with a server, the name that it serves.",
        read_only=True,
    )
    family: str = setting(
        "auto",
        "How to ask for boxes and read them. auto goes by the model's config or served name.",
        choices=("auto", *FAMILY_NAMES),
    )
    prompt: str = setting(
        "native",
        "The wording that asks for boxes: the family's own, or that of the ORTrack paper.",
        choices=("native", "paper"),
    )
    min_image_tokens: int = setting(
        1024,
        "Fewest tokens for an image that Qwen boxes people in. Lower is faster, but its makers "
        "advise 1024 for exact boxes.",
        within=(4, 16384),
    )
    max_image_tokens: int = setting(
        2560,
        "Most tokens for one image, for Qwen. Raising it shows more detail, more slowly.",
        within=(64, 16384),
    )
    max_answer_tokens: int = setting(
        512,
        "Where an answer with boxes is cut. A box takes about 30 tokens.",
        within=(1, 8192),
    )
    batch: int = setting(
        8,
        "Most images in one pass on board, or requests in flight to a server.",
        within=(1, 256),
    )
    four_bit: bool = setting(
        False, "Load the language model's weights in 4 bits, for small GPUs. Needs bitsandbytes."
    )
    server: str = setting(
        "",
        "Base URL of an OpenAI-compatible server, such as http://host:8000/v1. Empty runs the "
        "model on board. The key is read from ORMOT_LVLM_API_KEY.",
        read_only=True,
    )
    timeout_s: float = setting(
        20.0, "Time that the server has to answer one request.", within=(0.1, 3600)
    )
