"""The LVLM that the settings name."""

from ormot_ros.models.lvlm.interface import Lvlm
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


def download_lvlm(settings: Settings) -> None:
    """Fetch the weights, unless a server holds them."""
    if not settings.lvlm.server:
        from ormot_ros.models.hub import fetch

        fetch(settings.lvlm.model)
