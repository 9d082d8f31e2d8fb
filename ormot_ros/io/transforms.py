"""A buffer of TF's transforms, with no ROS in it, for the node and for bags alike."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np
from pytransform3d.rotations import quaternion_slerp
from pytransform3d.transform_manager import TemporalTransformManager, TimeVaryingTransform
from pytransform3d.transformations import transform_from_pq

from ormot_ros.frame import Floats
from ormot_ros.io.records import Transform

_KEPT = 1000
_REACH_S = 0.5
_MOST_FRAMES = 1000


class Link(TimeVaryingTransform):
    """One frame's latest poses in its parent. They seldom fall on an image's stamp."""

    def __init__(self) -> None:
        self._stamps_s: deque[float] = deque(maxlen=_KEPT)
        self._transforms: deque[Transform] = deque(maxlen=_KEPT)
        self._static: Floats | None = None

    def add(self, transform: Transform) -> None:
        """Take a pose. One from earlier than the last means that time has gone back."""
        self._static = _matrix(_pq(transform)) if transform.is_static else None
        while self._stamps_s and self._stamps_s[-1] >= transform.stamp_s:
            self._stamps_s.pop()
            self._transforms.pop()
        self._stamps_s.append(transform.stamp_s)
        self._transforms.append(transform)

    def as_matrix(self, query_time: Any) -> Floats:
        """Give the pose at a time, or raise KeyError if none lies within half a second of it."""
        if self._static is not None:
            return self._static
        later = min(max(bisect_left(self._stamps_s, query_time), 1), len(self._stamps_s) - 1)
        earlier = max(later - 1, 0)
        start_s, end_s = self._stamps_s[earlier], self._stamps_s[later]
        if min(abs(query_time - start_s), abs(query_time - end_s)) > _REACH_S:
            raise KeyError(query_time)
        start, end = _pq(self._transforms[earlier]), _pq(self._transforms[later])
        # Going on for at most one more interval smooths a slow source without amplifying its noise.
        share = min(max((query_time - start_s) / (end_s - start_s or 1), 0.0), 2.0)
        turn = quaternion_slerp(start[3:], end[3:], share, shortest_path=True)
        return _matrix(np.concatenate([start[:3] + share * (end[:3] - start[:3]), turn]))

    def check_transforms(self) -> "Link":
        """They were checked as they came."""
        return self


class TransformBuffer:
    """A tree of frames."""

    def __init__(self) -> None:
        self._graph = TemporalTransformManager(check=False)
        self._links: dict[str, tuple[str, Link]] = {}

    def __contains__(self, child: str) -> bool:
        return child in self._links

    def add(self, transform: Transform) -> None:
        """Take a transform, unless it is no pose or would close a loop."""
        child, parent = transform.child_frame_id, transform.frame_id
        size = math.hypot(*transform.orientation)
        if not (child and parent and math.isfinite(size + sum(transform.position_m)) and size):
            return
        old_parent, link = self._links.get(child, (None, None))
        if link is None or old_parent != parent:
            if child in self.lineage(parent) or len(self._links) >= _MOST_FRAMES:
                return
            if old_parent:
                self._graph.remove_transform(child, old_parent)
            self._links[child] = parent, (link := Link())
            self._graph.add_transform(child, parent, link)
        link.add(transform)

    def lineage(self, frame: str) -> Iterator[str]:
        """Give a frame, its parent, and so on to the root."""
        yield frame
        while frame in self._links:
            yield (frame := self._links[frame][0])

    def relatives(self, frame: str) -> list[str]:
        """Give all the frames that are joined to one, itself too."""
        *_, root = self.lineage(frame)
        return [root, *(each for each in self._links if root in self.lineage(each))]

    def lookup(self, target: str, source: str, stamp_s: float) -> Floats | None:
        """Give the 4×4 matrix that takes points from `source` to `target`, if it is known."""
        if target == source:
            return np.eye(4)
        if not set(self.lineage(target)) & set(self.lineage(source)):
            return None
        try:
            return np.asarray(self._graph.get_transform_at_time(source, target, stamp_s))
        except KeyError:
            return None


def _pq(transform: Transform) -> Floats:
    x, y, z, w = np.divide(transform.orientation, math.hypot(*transform.orientation))
    return np.array([*transform.position_m, w, x, y, z])


def _matrix(pq: Floats) -> Floats:
    return np.asarray(transform_from_pq(pq))
