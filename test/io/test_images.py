import array
import struct
import zlib
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ormot_ros.errors import OrmotError
from ormot_ros.io.images import decode, decode_live
from ormot_ros.io.limits import check_size
from ormot_ros.io.records import Encoded

ROWS, COLUMNS = np.mgrid[:24, :32]
BGR = np.dstack([30 + ROWS, 110 + COLUMNS, 220 - COLUMNS]).astype(np.uint8)
GREY = BGR[..., 1]


def raw(pixels, encoding, *, padding=0, big=False, **fields):
    rows = pixels.astype(pixels.dtype.newbyteorder(">" if big else "<"))
    data = b"".join(row.tobytes() + b"\xff" * padding for row in rows)
    height, width = pixels.shape[:2]
    layout = {"height": height, "width": width, "step": len(data) // height, **fields}
    return SimpleNamespace(
        encoding=encoding, is_bigendian=big, data=array.array("B", data), **layout
    )


def packed(pixels, suffix):
    return cv2.imencode(suffix, pixels)[1].tobytes()


def mosaic(pattern):
    pixels = np.empty_like(GREY)
    for place, colour in enumerate(pattern):
        cells = np.s_[place // 2 :: 2, place % 2 :: 2]
        pixels[cells] = BGR[..., "bgr".index(colour)][cells]
    return pixels


def widened(pixels):
    return pixels.astype(np.uint16) * 256 + 7


def error_of(image, expected):
    assert image.dtype == np.uint8
    assert image.shape == BGR.shape
    assert image.flags.c_contiguous
    return np.abs(image.astype(int) - np.atleast_3d(expected)).max()


LAYOUTS = [
    ("bgr8", BGR, BGR, 0),
    ("8UC3", BGR, BGR, 0),
    ("rgb8", BGR[..., ::-1], BGR, 0),
    ("bgra8", cv2.cvtColor(BGR, cv2.COLOR_BGR2BGRA), BGR, 0),
    ("rgba8", cv2.cvtColor(BGR, cv2.COLOR_BGR2RGBA), BGR, 0),
    ("rgb16", widened(BGR[..., ::-1]), BGR, 0),
    ("mono8", GREY, GREY, 0),
    ("8UC1", GREY, GREY, 0),
    ("mono16", widened(GREY), GREY, 0),
    ("yuv422", cv2.cvtColor(BGR, cv2.COLOR_BGR2YUV_UYVY), BGR, 4),
    ("uyvy", cv2.cvtColor(BGR, cv2.COLOR_BGR2YUV_UYVY), BGR, 4),
    ("yuv422_yuy2", cv2.cvtColor(BGR, cv2.COLOR_BGR2YUV_YUY2), BGR, 4),
    ("bayer_rggb16", widened(mosaic("rggb")), BGR, 2),
    *((f"bayer_{order}8", mosaic(order), BGR, 2) for order in ("rggb", "bggr", "gbrg", "grbg")),
]


@pytest.mark.parametrize("big", [False, True])
@pytest.mark.parametrize("padding", [0, 5])
@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout[0])
def test_every_encoding_gives_the_same_picture(layout, padding, big):
    encoding, pixels, expected, tolerance = layout
    assert error_of(decode(raw(pixels, encoding, padding=padding, big=big)), expected) <= tolerance


def test_nv12_has_its_colour_plane_below_the_stated_height():
    planes = cv2.cvtColor(BGR, cv2.COLOR_BGR2YUV_I420)
    colour = planes[24:].reshape(2, -1).T.reshape(12, 32)
    assert error_of(decode(raw(np.vstack([planes[:24], colour]), "nv12", height=24)), BGR) <= 4


def test_packed_bgr8_is_not_copied():
    message = raw(BGR, "bgr8")
    assert np.shares_memory(decode(message), np.frombuffer(message.data, np.uint8))


@pytest.mark.parametrize("step", [0, 32])
def test_a_wrong_step_does_no_harm_where_rows_are_packed(step):
    assert error_of(decode(raw(BGR, "bgr8", step=step)), BGR) == 0


@pytest.mark.parametrize(
    ("format", "data", "expected"),
    [
        ("jpeg", packed(BGR, ".jpg"), BGR),
        ("", packed(BGR, ".jpg"), BGR),
        ("png", packed(cv2.cvtColor(BGR, cv2.COLOR_BGR2BGRA), ".png"), BGR),
        ("rgb8; jpeg compressed bgr8", packed(BGR, ".jpg"), BGR),
        ("rgb8; jpeg compressed rgb8", packed(BGR[..., ::-1], ".jpg"), BGR),
        ("bgr8; png compressed bgr8", packed(BGR, ".png"), BGR),
        ("rgb16; png compressed bgr16", packed(widened(BGR), ".png"), BGR),
        ("mono8; jpeg compressed ", packed(GREY, ".jpg"), GREY),
        ("mono16; png compressed ", packed(widened(GREY), ".png"), GREY),
        ("bayer_grbg8; png compressed ", packed(mosaic("grbg"), ".png"), BGR),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_formats_of_image_transport(format, data, expected):
    assert error_of(decode(Encoded(format, data)), expected) <= 5


@pytest.mark.parametrize(
    "message",
    [
        raw(widened(GREY), "16UC1"),
        raw(GREY.astype(np.float32), "32FC1"),
        Encoded("16UC1; compressedDepth png", bytes(12) + packed(widened(GREY), ".png")),
        Encoded("16UC1; png compressed ", packed(widened(GREY), ".png")),
    ],
)
def test_depth_is_refused_by_name(message):
    with pytest.raises(OrmotError, match=r"depth image .*C1"):
        decode(message)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (raw(BGR, "bgr8", height=25), "spoilt"),
        (raw(BGR, "bgr8", width=0), "empty"),
        (raw(BGR, "hsv"), "'hsv'"),
        (raw(BGR.astype(np.float32), "32FC3"), "'32FC3'"),
        (Encoded("jpeg", b""), "spoilt"),
        (Encoded("h264", bytes(100)), "'h264'"),
        (Encoded("jpeg", packed(BGR, ".jpg")[:-60]), "spoilt"),
        (Encoded("png", packed(BGR, ".png")[:-60]), "spoilt"),
    ],
)
def test_an_unusable_image_names_its_cause(message, cause):
    with pytest.raises(OrmotError, match=cause):
        decode(message)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [7681, 11_000, 60_000])
def test_an_oversized_image_is_refused_from_its_header_alone(side):
    png = packed(BGR, ".png")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    claim = png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]
    for message in (Encoded("png", claim), raw(BGR, "bgr8", width=side, height=side)):
        with pytest.raises(OrmotError, match="limit of 7680x3840"):
            decode(message)


@pytest.mark.parametrize(
    ("format", "width", "height", "expected"),
    [
        ("jpeg", 5760, 2880, 1),
        ("jpeg", 7680, 3840, 2),
        ("jpeg", 7679, 3840, 1),
        ("bayer_rggb8; jpeg compressed bayer_rggb8", 7680, 3840, 1),
    ],
)
def test_only_what_is_huge_and_halves_exactly_is_reduced(format, width, height, expected):
    message = Encoded(format, packed(np.zeros((height, width), np.uint8), ".jpg"))
    image, reduction = decode_live(message)
    assert reduction == expected
    assert image.shape == (height // expected, width // expected, 3)


def test_the_largest_size_is_accepted():
    assert decode(raw(np.zeros((3840, 7680), np.uint8), "mono8")).shape == (3840, 7680, 3)
    with pytest.raises(OrmotError, match="7680x3841"):
        check_size(7680, 3841)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from([".jpg", ".png"]), st.dictionaries(st.integers(0, 999), st.integers(0, 255)))
def test_damaged_bytes_give_a_picture_or_a_refusal(suffix, damage):
    data = bytearray(packed(BGR, suffix))
    for place, value in damage.items():
        data[place % len(data)] = value
    try:
        assert decode(Encoded(suffix, bytes(data))).shape[2] == 3
    except OrmotError as error:
        assert "\n" not in str(error)
