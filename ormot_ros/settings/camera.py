"""The camera's settings."""

from dataclasses import dataclass

from ormot_ros.settings.declaration import setting


@dataclass(frozen=True)
class CameraSettings:
    """How pixels map to directions, and how high the camera stands."""

    projection: str = setting(
        "cylindrical",
        "How the image was unrolled. A flat image does not wrap.",
        choices=("cylindrical", "equirectangular", "flat"),
    )
    height_m: float = setting(
        0.0, "Height above the ground. At 0 there are bearings but no metres.", within=(0, 50)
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

    @property
    def wraps(self) -> bool:
        """Whether the image's sides join."""
        return self.projection != "flat"
