"""The largest image that is accepted."""

from ormot_ros.errors import OrmotError

MAX_WIDTH = 7680
MAX_HEIGHT = 3840


def check_size(width: int, height: int) -> None:
    """Refuse an image that is empty or too large, before any memory is spent on it."""
    if width < 1 or height < 1:
        raise OrmotError(f"the image is empty ({width}x{height})")
    if width > MAX_WIDTH or height > MAX_HEIGHT:
        raise OrmotError(
            f"the image is {width}x{height}, past the limit of {MAX_WIDTH}x{MAX_HEIGHT}; "
            "scale it down"
        )
