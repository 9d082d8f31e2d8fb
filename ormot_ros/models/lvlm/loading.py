"""The LVLM that the settings name."""

from ormot_ros.models.lvlm.interface import Lvlm, SmallLvlm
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


def load_small_lvlm(settings: Settings) -> SmallLvlm | None:
    """Load SmolVLM-256M for verifying, or give None if the settings ask for anything else."""
    if settings.lvlm.server or settings.grounding.mode != "verify":
        return None

    from ormot_ros.models.hub import fetch
    from ormot_ros.models.lvlm.smolvlm import SmolVlm, is_smolvlm
    from ormot_ros.models.runtime import Runtime

    folder = fetch(settings.lvlm.model)
    return SmolVlm(folder, Runtime.choose(settings.compute)) if is_smolvlm(folder) else None


def download_lvlm(settings: Settings) -> None:
    """Fetch the weights, unless a server holds them."""
    if not settings.lvlm.server:
        from ormot_ros.models.hub import fetch

        fetch(settings.lvlm.model)
