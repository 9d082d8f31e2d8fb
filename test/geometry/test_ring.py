import numpy as np
import pytest

from ormot_ros.geometry import tiles
from ormot_ros.geometry.ring import Ring, as_boxes

RING = Ring(1000, 200)
FLAT = Ring(1000, 200, wraps=False)


@pytest.mark.parametrize("x1", [-20, 980, 1980])
def test_a_box_on_the_seam_has_one_form(x1):
    assert RING.normalise([x1, -5, x1 + 50, 300]).tolist() == [[980, 0, 1030, 200]]


def test_a_box_just_before_the_seam_still_starts_inside():
    assert 0 <= RING.normalise([-1e-15, 0, 10, 10])[0, 0] < RING.width


def test_overlap_wraps_on_a_ring_only():
    straddling, beyond = as_boxes([980, 0, 1020, 100]), as_boxes([0, 0, 20, 100])
    assert RING.iou(straddling, beyond) == pytest.approx(0.5)
    assert FLAT.iou(straddling, beyond) == 0


def test_overlap_does_not_depend_on_where_the_seam_is():
    random = np.random.default_rng(0)
    corners = random.uniform(0, [1000, 100], (40, 2))
    boxes = np.hstack([corners, corners + random.uniform(5, [700, 100], (40, 2))])
    rolled = RING.normalise(boxes + np.array([437, 0, 437, 0]))
    assert RING.iou(rolled, rolled) == pytest.approx(RING.iou(boxes, boxes))


def test_a_crop_is_whole_across_the_seam():
    image = np.broadcast_to(np.arange(1000)[None, :, None] % 250, (200, 1000, 3)).astype(np.uint8)
    assert RING.crop(image, [998, 0, 1002, 10])[0, :, 0].tolist() == [248, 249, 0, 1]
    assert FLAT.crop(image, [998, 0, 1002, 10])[0, :, 0].tolist() == [248, 249]


@pytest.mark.parametrize("width", [300, 768, 3760, 3761])
@pytest.mark.parametrize("wraps", [True, False])
def test_anyone_narrower_than_the_overlap_is_whole_in_some_tile(width, wraps):
    plan = tiles.plan(Ring(width, 480, wraps), aspect=1.6, overlap=0.25)
    assert len({tile.stop - tile.start for tile in plan}) == 1
    for x in range(width if wraps else width - 100):
        assert any(t.start <= at <= t.stop - 100 for t in plan for at in (x, x - width))


def seen_on_tiles(x1, x2):
    plan = tiles.plan(RING, aspect=2, overlap=0.4)
    found = []
    for tile in plan:
        parts = [
            (max(x1 + turn, tile.start), min(x2 + turn, tile.stop)) for turn in (0, -1000, 1000)
        ]
        boxes = [[a - tile.start, 20, b - tile.start, 180] for a, b in parts if b - a > 5]
        found.append((as_boxes(boxes), np.full(len(boxes), 0.9)))
    return tiles.stitch(RING, plan, found)[0]


@pytest.mark.parametrize("width", [40, 200])
def test_a_person_is_one_box_wherever_the_tiles_cut_them(width):
    for x in range(0, 1000, 7):
        [box] = seen_on_tiles(x, x + width)
        assert RING.iou(box[None], as_boxes([x, 20, x + width, 180])) > 0.9
