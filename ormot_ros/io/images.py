"""Image messages, live or recorded, as BGR arrays.

rosbags-image does the conversions. This adapter adds what it leaves out: padded rows, the
`format` strings of image_transport, the size limit, and errors that name their cause.
"""

import math
import warnings
from io import BytesIO
from typing import Any, cast

import cv2
import numpy as np
import PIL.Image
from rosbags.image.image import ImageError, convert_color, to_cvtype

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Image
from ormot_ros.io.limits import MAX_HEIGHT, MAX_WIDTH, check_size

_DEPTH = ("16UC1", "16SC1", "32FC1", "64FC1")
_UNNAMED = {"8UC1": "mono8", "8UC3": "bgr8", "8UC4": "bgra8"}
_HEADERS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP")
_READING = {1: cv2.IMREAD_ANYCOLOR, 2: cv2.IMREAD_REDUCED_COLOR_2}
_MOST_LIVE_PIXELS = 20e6

# Pillow only reads headers here, and `check_size` refuses whatever it would warn of.
warnings.filterwarnings("ignore", category=PIL.Image.DecompressionBombWarning)


def decode(message: Any) -> Image:
    """Give the picture in an Image or a CompressedImage. Unpadded bgr8 is not copied."""
    return _decode(message, math.inf)[0]


def decode_live(message: Any) -> tuple[Image, int]:
    """Give the picture and its reduction: 2 if it only decodes at a camera's rate when halved."""
    return _decode(message, _MOST_LIVE_PIXELS)


def _decode(message: Any, most_pixels: float) -> tuple[Image, int]:
    is_compressed = hasattr(message, "format")
    try:
        image, reduction = (
            _compressed(message, most_pixels) if is_compressed else (_raw(message), 1)
        )
    except (ImageError, cv2.error) as error:
        kind = message.format if is_compressed else message.encoding
        raise OrmotError(f"cannot convert a {kind!r} image; publish bgr8, JPEG or PNG") from error
    return np.ascontiguousarray(image), reduction


def _raw(message: Any) -> Image:
    _refuse_depth(message.encoding)
    check_size(message.width, message.height)
    encoding = _UNNAMED.get(message.encoding, message.encoding)
    bits, _, _, channels = to_cvtype(encoding)
    size = bits // 8
    rows = message.height * 3 // 2 if encoding in ("nv12", "nv21") else message.height
    row_bytes = message.width * channels * size
    data = np.frombuffer(message.data, np.uint8)
    # Some drivers leave `step` at zero or give it in pixels; the length shows that rows are packed.
    step = row_bytes if data.size == rows * row_bytes else message.step
    if step < row_bytes or data.size < (rows - 1) * step + row_bytes:
        raise OrmotError(
            f"the image is spoilt: {data.size} bytes in rows of {message.step} do not make "
            f"{message.width}x{message.height} {message.encoding}"
        )
    # Viewing each sample's high byte turns 16 bits into 8 in either byte order, with no arithmetic.
    pixels: Image = np.ndarray(
        (rows, message.width, channels),
        np.uint8,
        data,
        offset=0 if message.is_bigendian else size - 1,
        strides=(step, channels * size, size),
    )
    return _to_bgr(pixels, encoding)


def _compressed(message: Any, most_pixels: float) -> tuple[Image, int]:
    original, _, packing = message.format.partition(";")
    _refuse_depth(message.format if "compressedDepth" in packing else original)
    width, height = _size_in_header(message)
    check_size(width, height)
    # Halving would blend a mosaic's colours.
    can_halve = width % 2 == height % 2 == 0 and "bayer" not in message.format
    reduction = 2 if can_halve and width * height > most_pixels else 1
    data = np.frombuffer(message.data, np.uint8)
    image = cast(Image | None, cv2.imdecode(data, _READING[reduction]))
    if image is None:
        raise OrmotError("the image is spoilt: its data is damaged or cut off")
    if image.ndim == 2:
        return _to_bgr(image, original if original.startswith("bayer") else "mono8"), reduction
    return _to_bgr(image, "rgb8" if "compressed rgb" in packing else "bgr8"), reduction


def _size_in_header(message: Any) -> tuple[int, int]:
    try:
        with PIL.Image.open(BytesIO(message.data), formats=_HEADERS) as header:
            return header.size
    except PIL.Image.DecompressionBombError as error:
        raise OrmotError(
            f"the image is far past the limit of {MAX_WIDTH}x{MAX_HEIGHT}; scale it down"
        ) from error
    except (OSError, ValueError) as error:
        raise OrmotError(
            f"the image is spoilt, or neither JPEG nor PNG (its format is {message.format!r})"
        ) from error


def _to_bgr(pixels: Image, encoding: str) -> Image:
    eight_bit = encoding.removesuffix("16") + "8" if encoding.endswith("16") else encoding
    if eight_bit[0].isdigit():
        raise ImageError(encoding)
    return cast(Image, convert_color(pixels, eight_bit, "bgr8"))


def _refuse_depth(encoding: str) -> None:
    if encoding in _DEPTH or "compressedDepth" in encoding:
        raise OrmotError(f"this is a depth image ({encoding}); use the camera's colour topic")
