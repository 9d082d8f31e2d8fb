"""The detection clock's work: boxes, colours and features from one image."""

from dataclasses import replace

import numpy as np

from ormot_ros.engine.jobs import DetectionJob, TextJob
from ormot_ros.errors import OrmotError
from ormot_ros.frame import Floats, Image
from ormot_ros.geometry.ring import Ring, areas, around, centres, sizes
from ormot_ros.models.clip import Clip
from ormot_ros.models.detector import Detector
from ormot_ros.models.lvlm.loading import load_lvlm
from ormot_ros.models.pixels import Pixels
from ormot_ros.models.runtime import Runtime, reporting_a_full_gpu
from ormot_ros.scoring import likeness
from ormot_ros.settings import Settings
from ormot_ros.tracking.colour import signatures
from ormot_ros.tracking.track import Detections

_KNOWN_IOU = 0.4
_BASELINE_LOG_ODDS = np.log(0.9 / 0.1)


class Perception:
    """The detector and CLIP, or the LVLM where the paper puts it in their place."""

    @reporting_a_full_gpu()
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._runtime = Runtime.choose(settings.compute)
        by_lvlm = settings.detector.model == "lvlm"
        self._detector = None if by_lvlm else Detector(settings.detector, self._runtime)
        self._clip = Clip(settings.appearance, self._runtime)
        if by_lvlm or settings.appearance.encoder == "lvlm":
            self._lvlm = load_lvlm(settings)

    @reporting_a_full_gpu()
    def __call__(self, job: DetectionJob | TextJob) -> Detections | dict[str, Floats]:
        """Do one job."""
        if isinstance(job, TextJob):
            return {phrase: self._clip.texts(likeness.prompts(phrase)) for phrase in job.phrases}
        return self._detect(job)

    def _detect(self, job: DetectionJob) -> Detections:
        ring = Ring.of(job.image, wraps=self._settings.camera.wraps)
        pixels = Pixels(job.image, ring, self._runtime.device)
        if self._detector:
            boxes, scores = self._detector.detect(pixels, job.threshold)
        else:
            boxes = ring.normalise(self._lvlm.ground([job.image], job.sentence or "people")[0])
            scores = np.ones(len(boxes))
        found = Detections(boxes, scores).only(areas(boxes) >= 1)

        wanted = ~(ring.iou(found.boxes, job.known) > _KNOWN_IOU).any(axis=1)
        if self._settings.appearance.refresh_s:
            wanted &= found.scores >= self._settings.detector.threshold
        features = None
        if wanted.any():
            taken = self._features(job.image, pixels, found.boxes[wanted])
            features = np.zeros((len(found), taken.shape[1]))
            features[wanted] = taken
        return replace(found, colours=signatures(job.image, ring, found.boxes), features=features)

    def _features(self, image: Image, pixels: Pixels, boxes: Floats) -> Floats:
        """Apply the paper's equations 2 to 6."""
        settings = self._settings.appearance
        both = np.concatenate([boxes, around(centres(boxes), sizes(boxes) * settings.margin)])
        if settings.encoder == "clip":
            encoded = self._clip.regions(pixels, both)
        else:
            encoded = self._lvlm.embed([pixels.ring.crop(image, box) for box in both])
        fused = encoded[: len(boxes)] + settings.weight * encoded[len(boxes) :]
        return np.asarray(fused / np.linalg.norm(fused, axis=1, keepdims=True))


class Selection(Perception):
    """Gives only the people who fit a job's sentence: whom the LVLM boxes, or whom CLIP picks."""

    def __init__(self, settings: Settings) -> None:
        if settings.detector.model != "lvlm" and settings.appearance.encoder != "clip":
            raise OrmotError("choosing among a detector's boxes needs appearance.encoder: clip")
        super().__init__(settings)
        self._last: tuple[Image, Detections] | None = None
        self._contrasts: dict[str, Floats] = {}

    def _detect(self, job: DetectionJob) -> Detections:
        if self._detector is None:
            return super()._detect(job)
        # Sentences that run side by side ask about the same image in turn.
        if self._last is None or self._last[0] is not job.image:
            self._last = job.image, super()._detect(job)
        return self._fitting(self._last[1], job.sentence)

    def _fitting(self, found: Detections, sentence: str) -> Detections:
        """Choose as the per-frame baseline does: CLIP's softmax against "a person" is over 0.9."""
        if found.features is None or not sentence:
            return found
        if sentence not in self._contrasts:
            wanted, anyone = self._clip.texts([f"a photo of {sentence}", "a photo of a person"])
            self._contrasts[sentence] = likeness.SCALE * (wanted - anyone)
        return found.only(found.features @ self._contrasts[sentence] > _BASELINE_LOG_ODDS)
