"""Reading ahead changes nothing but the time."""

import threading
from itertools import count

import numpy as np
import pytest

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Frame
from ormot_ros.io.ahead import read_ahead


def frames(indices):
    return (Frame(index, index / 10, np.zeros((8, 8, 3), np.uint8)) for index in indices)


@pytest.mark.parametrize("length", [0, 1, 4, 20])
def test_every_frame_comes_in_order(length):
    assert [each.index for each in read_ahead(frames(range(length)))] == list(range(length))


def test_the_frames_before_an_error_are_not_lost():
    def failing():
        yield from frames(range(2))
        raise OrmotError("cut off")

    ahead = read_ahead(failing())
    assert [next(ahead).index, next(ahead).index] == [0, 1]
    with pytest.raises(OrmotError, match="cut off"):
        next(ahead)


def test_a_reader_who_stops_leaves_no_thread_and_little_read():
    before, indices = set(threading.enumerate()), count()
    ahead = read_ahead(frames(indices))
    next(ahead)
    ahead.close()
    assert set(threading.enumerate()) <= before
    assert next(indices) < 10
