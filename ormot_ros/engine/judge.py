"""The language clock's work: the LVLM's word on crops, or on a whole panorama."""

from collections.abc import Sequence

import numpy as np

from ormot_ros.engine.jobs import GroundJob, LanguageJob, Verdicts, VerifyJob
from ormot_ros.frame import Floats, Image
from ormot_ros.geometry import tiles
from ormot_ros.geometry.ring import Ring
from ormot_ros.models.lvlm.loading import load_lvlm, load_small_lvlm
from ormot_ros.scoring.memory import portrait
from ormot_ros.settings import Settings

_TILE_ASPECT, _TILE_OVERLAP = 3.2, 0.6
_NOMINATION_IOU = 0.3
_UNBOXED_LOG_ODDS = -2.0


class Judge:
    """Does the jobs of several sentences at once, so that they share the work on a crop."""

    def __init__(self, settings: Settings) -> None:
        if small := load_small_lvlm(settings):
            self._verifier, self._question = small, "Is this {}?"
        else:
            self._verifier = self._lvlm = load_lvlm(settings)
            self._question = "Does this picture show {}?"
        self.name = self._verifier.name

    def __call__(self, jobs: Sequence[LanguageJob]) -> list[Verdicts]:
        """Give each job's verdicts."""
        said = self._verify_all([job for job in jobs if isinstance(job, VerifyJob)])

        def log_odds(job: LanguageJob) -> Floats:
            if isinstance(job, GroundJob):
                return np.stack([self._ground(job, phrase) for phrase in job.phrases], axis=1)
            return np.array([[said[id(crop)][text] for text in job.phrases] for crop in job.crops])

        return [Verdicts(self.name, log_odds(job)) for job in jobs]

    def _verify_all(self, jobs: Sequence[VerifyJob]) -> dict[int, dict[str, float]]:
        """Give the log-odds of each phrase by each crop's `id`. Crops asked alike are one batch."""
        crops = {id(crop): crop for job in jobs for crop in job.crops}
        batches: dict[tuple[str, ...], list[int]] = {}
        for key in crops:
            asked = (text for job in jobs if key in map(id, job.crops) for text in job.phrases)
            batches.setdefault(tuple(dict.fromkeys(asked)), []).append(key)
        return {
            key: dict(zip(phrases, row, strict=True))
            for phrases, keys in batches.items()
            for key, row in zip(keys, self._verify([crops[k] for k in keys], phrases), strict=True)
        }

    def _verify(self, crops: Sequence[Image], phrases: Sequence[str]) -> Floats:
        return self._verifier.verify(crops, [self._question.format(text) for text in phrases])

    def _ground(self, job: GroundJob, phrase: str) -> Floats:
        """Let boxes only nominate, because a grounder draws one even when nobody fits."""
        ring = Ring.of(job.image, wraps=job.wraps)
        plan = tiles.plan(ring, aspect=_TILE_ASPECT, overlap=_TILE_OVERLAP)
        drawn = self._lvlm.ground([tile.cut(ring, job.image) for tile in plan], phrase)
        boxes, _ = tiles.stitch(ring, plan, [(each, np.ones(len(each))) for each in drawn])
        nominees, _ = ring.match(job.boxes, boxes, _NOMINATION_IOU)

        log_odds = np.full(len(job.boxes), _UNBOXED_LOG_ODDS)
        if len(nominees):
            crops = [portrait(job.image, ring, box) for box in job.boxes[nominees]]
            log_odds[nominees] = self._verify(crops, [phrase])[:, 0]
        return log_odds
