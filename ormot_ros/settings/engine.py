"""The settings of the detection clock, the tracker and the language clock."""

from dataclasses import dataclass

from ormot_ros.settings.declaration import setting


@dataclass(frozen=True)
class ComputeSettings:
    """Where and how the models run."""

    device: str = setting("auto", "auto (CUDA when torch can use it), cpu, cuda or cuda:N.")
    optimise: bool = setting(
        True, "Run models the fastest way the hardware allows. False is plain PyTorch."
    )


@dataclass(frozen=True)
class DetectorSettings:
    """How people are found."""

    model: str = setting("facebook/detr-resnet-50", "A hub id or a local folder.")


@dataclass(frozen=True)
class AppearanceSettings:
    """The paper's two-crop feature."""

    encoder: str = setting("clip", "What turns a crop into a feature.", choices=("clip", "lvlm"))


@dataclass(frozen=True)
class TrackingSettings:
    """How detections become identities."""

    association: str = setting("ring", "How detections are matched to tracks.")


@dataclass(frozen=True)
class GroundingSettings:
    """How the sentence is judged."""

    mode: str = setting("verify", "How the LVLM judges.", choices=("ground", "verify"))
    rate_hz: float = setting(1.0, "Most LVLM calls a second.", within=(0.01, 100), live=True)
