"""The settings of the detection clock, the tracker and the language clock."""

from dataclasses import dataclass

from ormot_ros.settings.declaration import setting


@dataclass(frozen=True)
class ComputeSettings:
    """Where and how the models run."""

    device: str = setting("auto", "auto (CUDA when torch can use it), cpu, cuda or cuda:N.")
    optimise: bool = setting(
        True,
        "Run the models the fastest way: OpenVINO on a CPU, CUDA graphs on a GPU. "
        "False is plain PyTorch.",
    )
    cache: str = setting(
        "",
        "A folder that keeps what the models made of each picture, for asking again about the "
        "same recording. It grows without limit, so it is not for a running camera.",
        read_only=True,
    )
    timeout_s: float = setting(
        60.0,
        "Live, a model that takes longer over a call, or idles longer while loading, is restarted.",
        within=(1, 3600),
        live=True,
    )


@dataclass(frozen=True)
class DetectorSettings:
    """How people are found."""

    model: str = setting(
        "facebook/detr-resnet-50",
        "A hub id or a local folder. `lvlm` asks the LVLM for boxes instead, as the paper does.",
        read_only=True,
    )
    rate_hz: float = setting(
        5.0,
        "Most passes a second. Raising it tightens boxes and costs time in proportion.",
        within=(0.1, 1000),
        live=True,
    )
    sweep_s: float = setting(
        0.8,
        "The time over which passes sweep a wide image. Each also looks at whoever may be meant. "
        "Raising it saves time and finds newcomers later; 0 takes the whole image in every pass. "
        "It is tripled while a locked person is seen.",
        within=(0, 60),
        live=True,
    )
    threshold: float = setting(
        0.97,
        "Score that starts a track, on DETR's scale whatever the model. Raising it loses faint "
        "people and invents fewer.",
        within=(0, 1),
        live=True,
    )
    weak_threshold: float = setting(
        0.85,
        "Score that continues a track. Raising it lets go of half-hidden people sooner.",
        within=(0, 1),
        live=True,
    )
    tile_px: int = setting(
        800,
        "Rough width of a tile. Wider tiles merge neighbours; 0 takes the frame whole.",
        within=(0, 8000),
    )
    megapixels: float = setting(
        2.1,
        "Larger frames are shrunk to this for the models. Raising it finds people farther away.",
        within=(0.1, 8),
    )
    least_megapixels: float = setting(
        0.65,
        "Smaller frames are enlarged to this for the detector. Raising it finds people farther "
        "away, and costs time in proportion.",
        within=(0, 8),
    )


@dataclass(frozen=True)
class AppearanceSettings:
    """The feature that says how someone looks."""

    encoder: str = setting(
        "clip",
        "What turns a crop into a feature: the CLIP-style `appearance.model`, or the LVLM.",
        choices=("clip", "lvlm"),
        read_only=True,
    )
    model: str = setting(
        "google/siglip2-base-patch16-224",
        "SigLIP 2, or a CLIP ViT in open_clip's format: a hub id or a local folder.",
        read_only=True,
    )
    margin: float = setting(1.2, "Size of the outer crop, in boxes (the paper's α).", within=(1, 4))
    weight: float = setting(
        0.0,
        "Weight of the outer crop's feature (the paper's λ). Above 0, encoding costs double.",
        within=(0, 4),
    )
    upright: bool = setting(
        True,
        "Show CLIP tall, narrow crops, which cost half as much as its usual squares. SigLIP 2 "
        "always sees squares.",
    )
    refresh_s: float = setting(
        2.0,
        "How often a track's feature is taken again. 0 encodes every detection.",
        within=(0, 600),
        live=True,
    )
    crops_per_megapixel: float = setting(
        5.0,
        "Most people encoded in one pass, for each megapixel of the frame. Raising it gets to know "
        "a crowd sooner, and makes a pass longer.",
        within=(0.1, 1000),
        live=True,
    )


@dataclass(frozen=True)
class TrackingSettings:
    """How detections become identities."""

    association: str = setting(
        "ring",
        "`ring` matches on motion and appearance, `appearance` is the paper's equations 7 and 8, "
        "and `ocsort` is OC-SORT.",
        choices=("ring", "appearance", "ocsort"),
    )
    max_age_s: float = setting(
        10.0,
        "How long someone unseen is looked for near their last place (the paper's τ_max).",
        within=(0, 600),
        live=True,
    )
    coast_s: float = setting(
        0.15,
        "How long someone whom the detector misses is still published.",
        within=(0, 10),
        live=True,
    )
    stale_s: float = setting(
        5.0,
        "A track that no detection has confirmed for this long is withdrawn, as when the "
        "detector is down.",
        within=(0.1, 600),
        live=True,
    )


@dataclass(frozen=True)
class GroundingSettings:
    """How the sentence is judged."""

    mode: str = setting(
        "verify",
        "`verify` asks Yes or No of each track. `ground` asks for boxes, then verifies whom they "
        "cover. `per_frame` picks among each frame's detections and tracks only those, as the "
        "paper does.",
        choices=("verify", "ground", "per_frame"),
        read_only=True,
    )
    rate_hz: float = setting(
        3.0,
        "Most LVLM calls a second. Raising it finds people sooner.",
        within=(0.01, 100),
        live=True,
    )
    threshold: float = setting(
        0.5,
        "Belief from which someone is published. Raising it waits longer and errs less.",
        within=(0.01, 0.99),
        live=True,
    )
    views: int = setting(
        1, "Most crops that one call verifies for a sentence.", within=(1, 64), live=True
    )
    trust_s: float = setting(
        30.0,
        "How long the LVLM's word on someone holds. It is renewed after half of that.",
        within=(1, 3600),
        live=True,
    )
    weights: str = setting(
        "",
        "A file of fitted scorers, in place of the one that comes with the package.",
        read_only=True,
    )
