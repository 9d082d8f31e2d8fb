"""The settings of the galleries."""

from dataclasses import dataclass

from ormot_ros.settings.declaration import setting


@dataclass(frozen=True)
class IdentitySettings:
    """How people get their ids back. It applies to the `ring` association."""

    model: str = setting(
        "microsoft/resnet-50",
        "The ResNet-50 that tells people apart, or a local copy of it: the embedding is fitted to "
        "its weights. Empty goes by colours alone.",
        read_only=True,
    )
    memory_s: float = setting(
        600.0,
        "How long someone who has left is remembered. A locked person is for as long as the lock.",
        within=(0, 86400),
        live=True,
    )
    max_people: int = setting(
        200,
        "Most people remembered after they have left. Those away longest are forgotten first.",
        within=(0, 2000),
        live=True,
    )
