"""Seeded properties of reading answers: nothing crashes, and no box is invented."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ormot_ros.models.lvlm.answers import LISTS, OBJECTS, is_complete, read_corners
from ormot_ros.models.lvlm.families import FAMILIES

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
spans = st.lists(st.integers(0, 1000), min_size=2, max_size=2, unique=True).map(sorted)
boxes = st.builds(lambda x, y: (x[0], y[0], x[1], y[1]), spans, spans)
box_lists = st.lists(boxes, max_size=5, unique=True)
prose = st.text(st.sampled_from("ab 12.,:\n(){}é人"), max_size=30)
labels = st.sampled_from(["person", 'the "tall" one]', "shirt [1, 2, 3, 4]", '"bbox_2d":[1,2,3,4]'])
IMAGE = np.zeros((480, 752, 3), np.uint8)


def objects(boxes, label):
    return json.dumps([{"bbox_2d": box, "label": label} for box in boxes])


def fenced(boxes, label):
    listed = [{"label": label, "bbox_2d": box} for box in boxes]
    return f"```json\n{json.dumps(listed, indent=2)}\n```"


def bare_objects(boxes, label):
    return objects(boxes, label)[1:-1]


def tagged(boxes, label):
    return f"<ref>{label}</ref><box>{json.dumps(boxes)}</box>"


def bare_lists(boxes, label):
    return " and ".join(map(json.dumps, boxes))


FORMS = {objects: OBJECTS, fenced: OBJECTS, bare_objects: OBJECTS, tagged: LISTS, bare_lists: LISTS}
styles = pytest.mark.parametrize("style", FORMS)


def read(style, answer):
    return [tuple(box) for box in read_corners(answer, FORMS[style])]


@styles
@seeded
@given(box_lists, labels, prose, prose)
def test_boxes_are_found_amid_prose(style, boxes, label, before, after):
    assert read(style, before + style(boxes, label) + after) == boxes


@styles
@seeded
@given(box_lists, labels)
def test_repeats_count_once(style, boxes, label):
    assert read(style, style(boxes * 3, label)) == boxes


@styles
@settings(seeded, max_examples=15)
@given(box_lists, labels)
def test_every_cut_gives_exactly_the_boxes_that_closed(style, boxes, label):
    answer = style(boxes, label)
    for cut in range(len(answer) + 1):
        compact = "".join(answer[:cut].split())
        closed = [box for box in boxes if "[{},{},{},{}]".format(*box) in compact]
        assert read(style, answer[:cut]) == closed


@styles
@seeded
@given(box_lists, st.lists(st.integers(0, 1000), max_size=8).filter(lambda odd: len(odd) != 4))
def test_a_box_without_four_numbers_is_skipped(style, boxes, odd):
    assert read(style, style([odd, *boxes, odd], "person")) == boxes


@styles
@seeded
@given(boxes)
def test_reversed_corners_are_put_in_order(style, box):
    x1, y1, x2, y2 = box
    assert read(style, style([(x2, y2, x1, y1), (x1, y2, x2, y1)], "person")) == [box]


@pytest.mark.parametrize("name", FAMILIES)
@seeded
@given(st.lists(st.tuples(*[st.floats(-1, 2) | st.integers(-500, 1500) | st.floats()] * 4)))
def test_whatever_the_numbers_boxes_lie_in_the_image(name, corners):
    found = FAMILIES[name].boxes(objects(corners, "person"), IMAGE, (756, 476))
    assert len(found) <= len(corners)
    assert (found[:, :2] >= 0).all()
    assert (found[:, :2] < found[:, 2:]).all()
    assert (found[:, 2:] <= [752, 480]).all()


@pytest.mark.parametrize("name", FAMILIES)
@seeded
@given(st.text(st.characters(exclude_characters="0123456789")) | prose)
def test_words_alone_give_no_box(name, answer):
    assert FAMILIES[name].boxes(answer, IMAGE, (756, 476)).shape == (0, 4)
    assert is_complete(answer) in (True, False)


@pytest.mark.parametrize(
    ("name", "answer", "expected"),
    [
        ("qwen3-vl", "", []),
        ("qwen3-vl", "```json\n[]\n```", []),
        ("qwen3-vl", '{"bbox_2d": [500, -20, 1100, 1000]}', [[376, 0, 752, 480]]),
        ("qwen3-vl", '{"bbox_2d": [1200, 0, 1300, 500]}', []),
        ("qwen3-vl", '{"colour": [255, 0, 0, 128]}', []),
        ("qwen3.5", '<think>{"bbox_2d": [0, 0, 9, 9]}? No.</think>[]', []),
        ("generic", "[40, 40, 40, 40]", []),
        ("llava-next", "[0, 0, 200, 300]", []),
        ("deepseek-vl", "[0, 0.0, 1, 0.15]", []),
        ("deepseek-vl", "[[0, 499.5, 999, 900]]", [[0, 240, 752, 480]]),
    ],
)
def test_odd_answers(name, answer, expected):
    found = FAMILIES[name].boxes(answer, IMAGE, (756, 476))
    np.testing.assert_allclose(found, np.reshape(expected, (-1, 4)))


@styles
@settings(seeded, max_examples=15)
@given(box_lists, labels)
def test_stopping_early_loses_no_box(style, boxes, label):
    answer = style(boxes, label)
    complete = [answer[:cut] for cut in range(len(answer) + 1) if is_complete(answer[:cut])]
    assert all(read(style, text) == boxes for text in complete)
    assert bool(complete) == (style in (objects, fenced))


def test_a_model_that_loops_is_stopped():
    assert not is_complete(objects([(1, 2, 3, 4)] * 2, "person")[:-1])
    assert is_complete(objects([(1, 2, 3, 4)] * 3, "person")[:-1])
