"""Real footage for the tests that run real models."""

from itertools import islice

import av

from examples.footage import pedestrians

__all__ = ["pedestrian_frames", "pedestrians"]


def pedestrian_frames(start, stop, step=1):
    """Decode part of `vtest.avi` to BGR arrays."""
    with av.open(pedestrians()) as video:
        frames = islice(video.decode(video=0), start, stop, step)
        return [frame.to_ndarray(format="bgr24") for frame in frames]
