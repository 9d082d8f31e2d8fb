"""The language clock's work: the LVLM's word on crops, or on a whole panorama."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from ormot_ros.engine.jobs import GroundJob, Verdicts, VerifyJob
from ormot_ros.frame import Floats, Image
from ormot_ros.geometry import tiles
from ormot_ros.geometry.ring import Ring
from ormot_ros.models.lvlm.loading import load_lvlm, load_small_lvlm
from ormot_ros.scoring.claims import split
from ormot_ros.scoring.examination import examine
from ormot_ros.scoring.memory import portrait
from ormot_ros.settings import Settings

_TILE_ASPECT, _TILE_OVERLAP = 3.2, 0.6
_NOMINATION_IOU = 0.3
_UNBOXED_LOG_ODDS = -2.0


class Judge:
    """Answers both kinds of job. Only a small model is asked about a phrase's parts."""

    def __init__(self, settings: Settings) -> None:
        self._wraps = settings.camera.wraps
        self._small = load_small_lvlm(settings)
        if not self._small:
            self._lvlm = load_lvlm(settings)

    def __call__(self, job: VerifyJob | GroundJob) -> Verdicts:
        """Do one job."""
        if isinstance(job, GroundJob):
            return Verdicts(np.stack([self._ground(job, text) for text in job.phrases], axis=1))
        if not self._small:
            return Verdicts(self._verify(job.crops, job.phrases))
        claims = [claim for phrase in job.phrases for claim in split(phrase)]
        rows = [examine(self._small, crop, claims) for crop in job.crops]
        return Verdicts(np.array(rows), is_itemised=True)

    def _verify(self, crops: Sequence[Image], phrases: Sequence[str]) -> Floats:
        return self._lvlm.verify(crops, [f"Does this picture show {text}?" for text in phrases])

    def _ground(self, job: GroundJob, phrase: str) -> Floats:
        """Let boxes only nominate, because a grounder draws one even when nobody fits."""
        ring = Ring.of(job.image, wraps=self._wraps)
        plan = tiles.plan(ring, aspect=_TILE_ASPECT, overlap=_TILE_OVERLAP)
        drawn = self._lvlm.ground([tile.cut(ring, job.image) for tile in plan], phrase)
        boxes, _ = tiles.stitch(ring, plan, [(each, np.ones(len(each))) for each in drawn])
        overlap = ring.iou(job.boxes, boxes)
        rows, columns = linear_sum_assignment(overlap, maximize=True)
        nominees = rows[overlap[rows, columns] >= _NOMINATION_IOU]

        log_odds = np.full(len(job.boxes), _UNBOXED_LOG_ODDS)
        if len(nominees):
            crops = [portrait(job.image, ring, box) for box in job.boxes[nominees]]
            log_odds[nominees] = self._verify(crops, [phrase])[:, 0]
        return log_odds
