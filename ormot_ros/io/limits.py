"""The sizes and shapes of image that are accepted."""

from ormot_ros.errors import OrmotError

MAX_WIDTH = 7680
MAX_HEIGHT = 3840
_LEAST_SIDE = 16
_MOST_ASPECT = 20


def check_size(width: int, height: int) -> None:
    """Refuse an image that is empty or too large, before any memory is spent on it."""
    if width < 1 or height < 1:
        raise OrmotError(f"the image is empty ({width}x{height})")
    if width > MAX_WIDTH or height > MAX_HEIGHT:
        raise OrmotError(
            f"the image is {width}x{height}, past the limit of {MAX_WIDTH}x{MAX_HEIGHT}; "
            "scale it down"
        )


def check_shape(width: int, height: int) -> None:
    """Refuse also an image that could show nobody, or would take the detector dozens of tiles."""
    check_size(width, height)
    if min(width, height) < max(_LEAST_SIDE, max(width, height) / _MOST_ASPECT):
        raise OrmotError(
            f"the image is {width}x{height}; each side must be at least {_LEAST_SIDE} pixels, "
            f"and at most {_MOST_ASPECT} times the other"
        )
