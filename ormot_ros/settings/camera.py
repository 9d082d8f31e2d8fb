"""The camera's settings."""

from dataclasses import dataclass

from ormot_ros.errors import OrmotError
from ormot_ros.settings.declaration import setting

UNKNOWN = "unknown"
"""The projection of a picture from which `auto` cannot tell. It is no value for the setting."""


@dataclass(frozen=True)
class CameraSettings:
    """How pixels map to directions, and how high the camera stands."""

    projection: str = setting(
        "auto",
        "How the image was unrolled. `auto` tells it from the picture. A flat image does not wrap.",
        choices=("auto", "cylindrical", "equirectangular", "dual_fisheye", "flat"),
    )
    height_m: float = setting(
        0.0, "Height above the ground, which metres need. 0 takes it from TF.", within=(0, 50)
    )
    forward_column: float = setting(
        0.5, "The column that faces forward, as a share of the image's width.", within=(0, 1)
    )
    horizon_row: float = setting(
        0.5, "The row level with the camera, as a share of the image's height.", within=(0, 1)
    )
    vertical_fov_deg: float = setting(
        0.0, "Angle from the top row to the bottom row. 0 means square pixels.", within=(0, 180)
    )
    flat_fov_deg: float = setting(
        70.0, "Angle from the left edge to the right edge of a flat image.", within=(1, 170)
    )
    frame_id: str = setting(
        "", "Frame of the 3D outputs: x forward, y left, z up. Empty takes the image's."
    )
    fixed_frame: str = setting(
        "", "Frame of `~/target` and of positions. Empty takes the odometry's, or else TF's root."
    )
    lens_fov_deg: float = setting(
        195.0, "Angle across each circle of a dual fisheye.", within=(180, 280)
    )
    lens_roll_deg: float = setting(
        0.0,
        "Clockwise turn of a dual fisheye's first circle. The second is turned the other way.",
        within=(-180, 180),
    )
    upside_down: bool = setting(False, "The picture is upside down. TF can say so too.")
    mask: str = setting(
        "",
        "Where the robot or its operator shows: boxes `x1,y1,x2,y2` in shares of the picture, "
        "with `;` between them.",
    )

    def __post_init__(self) -> None:
        self.masked_boxes()

    def masked_boxes(self) -> list[tuple[float, float, float, float]]:
        """Give the mask's boxes. One whose x1 is past its x2 lies across the seam."""
        boxes = []
        for text in filter(str.strip, self.mask.split(";")):
            refusal = f"camera.mask takes x1,y1,x2,y2, each from 0 to 1, not {text.strip()!r}"
            try:
                x1, y1, x2, y2 = shares = tuple(map(float, text.split(",")))
            except ValueError as error:
                raise OrmotError(refusal) from error
            if not (all(0 <= share <= 1 for share in shares) and x1 != x2 and y1 < y2):
                raise OrmotError(refusal)
            boxes.append((x1, y1, x2 + (x2 < x1), y2))
        return boxes

    @property
    def wraps(self) -> bool:
        """Whether the image's sides join."""
        return self.projection not in ("flat", UNKNOWN)
