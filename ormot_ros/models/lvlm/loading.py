"""The LVLM that the settings name."""

from ormot_ros.models.lvlm.interface import Lvlm, Verifier
from ormot_ros.settings import Settings


def load_lvlm(settings: Settings) -> Lvlm:
    """Load the model, or make a client for its server, which need not be up yet."""
    # Imported late, so that a robot with a server never pays for torch and transformers.
    if settings.lvlm.server:
        from ormot_ros.models.lvlm.served import ServedLvlm

        return ServedLvlm(settings.lvlm)

    from ormot_ros.models.lvlm.onboard import OnboardLvlm
    from ormot_ros.models.runtime import Runtime

    return OnboardLvlm(settings.lvlm, Runtime.choose(settings.compute))


def load_small_lvlm(settings: Settings) -> Verifier | None:
    """Load a small SmolVLM for verifying, or give None if the settings ask for anything else."""
    if settings.lvlm.server or settings.grounding.mode != "verify":
        return None

    from ormot_ros.models.hub import fetch
    from ormot_ros.models.lvlm.smolvlm import SmolVlm, smolvlm_width

    folder = fetch(settings.lvlm.model)
    width = smolvlm_width(folder)
    return SmolVlm(folder, width, settings.compute) if width else None


def download_lvlm(settings: Settings) -> None:
    """Fetch the weights, unless a server holds them."""
    if not settings.lvlm.server:
        from ormot_ros.models.hub import fetch

        fetch(settings.lvlm.model)
