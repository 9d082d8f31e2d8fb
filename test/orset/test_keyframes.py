import numpy as np
import pytest

from ormot_ros.frame import Frame
from ormot_ros.orset.keyframes import find_keyframes, keyframes_of_track


def _film(flickers):
    """Give 40 s of grey, which flickers by so many levels in the listed frames."""
    for index in range(600):
        level = 100 + flickers.get(index, 0) * (-1) ** index
        yield Frame(index, index / 15, np.full((20, 40, 3), level, np.uint8))


def _burst(middle, level):
    return dict.fromkeys(range(middle - 3, middle + 3), level)


def test_bursts_give_keyframes_and_a_loud_one_does_not_hide_a_quiet_one():
    assert find_keyframes(_film(_burst(100, 2) | _burst(450, 90))) == pytest.approx(
        [450, 100], abs=1
    )


def test_peaks_close_together_are_merged():
    assert len(find_keyframes(_film({100: 50, 113: 40}))) == 1


def test_still_or_very_short_footage_has_no_keyframes():
    assert find_keyframes(_film({})) == []
    assert find_keyframes(list(_film({1: 50}))[:2]) == []


def test_a_track_takes_the_strongest_keyframes_in_its_life_and_fills_up_evenly():
    labelled = list(range(100, 201, 10))
    assert keyframes_of_track([20, 168, 122, 143], labelled, 2) == [120, 170]
    assert keyframes_of_track([20], labelled, 3) == [100, 150, 200]
    assert keyframes_of_track([], [7], 3) == [7]
