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
    frame_id: str = setting(
        "", "Frame of the 3D outputs: x forward, y left, z up. Empty takes the image's."
    )

    @property
    def wraps(self) -> bool:
        """Whether the image's sides join."""
        return self.projection != "flat"
