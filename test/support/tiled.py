"""The painted detector, behind the real choice of tiles and windows."""

from dataclasses import replace

from support import painted

from ormot_ros.engine import sweep
from ormot_ros.engine.jobs import CropJob, DetectionJob
from ormot_ros.geometry import tiles
from ormot_ros.geometry.ring import Ring, sizes
from ormot_ros.tracking.colour import signatures

RING = Ring(1000, 200)
PLAN = tiles.plan(RING, aspect=1.2, overlap=0.3)


class Tiled:
    """Overlooks whoever is under `least_px` tall, unless a window enlarges them.

    A person's embedding is the colour of their coat.
    """

    def __init__(self):
        self.tiles, self.windows, self.least_px = [], 0, 0
        self.jobs, self.crops, self._see = [], [], painted.Perception.__call__

    @classmethod
    def installed(cls, monkeypatch):
        tiled = cls()
        monkeypatch.setattr(painted, "Perception", lambda _: tiled)
        return tiled

    def plan(self, ring):
        return PLAN

    def tile_size(self, ring):
        return 400, 2 * (PLAN[0].stop - PLAN[0].start)

    def window_size(self, ring):
        return 320, 320

    def detect(self, image, ring, plan, threshold):
        self.tiles[-1] = len(plan)
        found = self._all.only(sizes(self._all.boxes)[:, 1] >= self.least_px)
        return found.boxes, found.scores

    def inspect(self, image, ring, windows, threshold):
        self.windows += len(windows)
        return [(self._all.boxes, self._all.scores)] * len(windows)

    def __call__(self, job):
        self._all = found = self._see(None, job)
        if isinstance(job, CropJob):
            self.crops += job.crops
        if not isinstance(job, DetectionJob):
            return found
        self.tiles.append(0)
        self.jobs.append(job)
        seen = sweep.detect(self, job, RING)
        coats = job.image[80, seen.boxes[:, 0].astype(int) + 5] / 255
        return replace(seen, colours=signatures(job.image, RING, seen.boxes), embeddings=coats)
