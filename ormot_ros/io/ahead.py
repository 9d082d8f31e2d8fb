"""Reading ahead, so that frames are decoded on the core that the tracker leaves idle."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from ormot_ros.frame import Frame

_DEPTH = 4
# A model's threads work in step, so holding one of them up would stall them all.
_NICENESS = 10


def read_ahead(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Give the same frames, and raise any error in its turn."""
    with ThreadPoolExecutor(1, initializer=os.nice, initargs=(_NICENESS,)) as thread:
        coming = deque(thread.submit(next, frames, None) for _ in range(_DEPTH))
        while frame := coming.popleft().result():
            coming.append(thread.submit(next, frames, None))
            yield frame
