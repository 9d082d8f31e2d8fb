"""The detection clock's work: boxes, colours, embeddings and features from one image."""

from dataclasses import replace

import numpy as np

from ormot_ros.engine import sweep
from ormot_ros.engine.jobs import CropJob, DetectionJob, TextJob
from ormot_ros.errors import OrmotError
from ormot_ros.frame import Floats, Image, Rows, unit
from ormot_ros.geometry.ring import Ring, areas, around, centres, sizes
from ormot_ros.identity.gallery import CLEAR_SHARE
from ormot_ros.models.detector import Detector
from ormot_ros.models.devices import reporting_a_full_gpu
from ormot_ros.models.loading import load_embedder, load_encoder, load_vectors
from ormot_ros.models.lvlm.loading import load_lvlm
from ormot_ros.scoring.bank import BANK, caption
from ormot_ros.scoring.cues import TextVectors
from ormot_ros.scoring.memory import quality
from ormot_ros.settings import Settings
from ormot_ros.tracking.colour import signatures
from ormot_ros.tracking.track import Detections, occlusion

_HURRY = 2
_KNOWN_IOU = 0.15
_WORTH_ENCODING, _WORTH_AT_FIRST_SIGHT = 0.05, 0.6
_CLIP_SCALE = 100.0
_BASELINE_LOG_ODDS = np.log(0.9 / 0.1)


class Perception:
    """The detector and the encoder, or the LVLM where the paper puts it in their place."""

    @reporting_a_full_gpu()
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        by_lvlm = settings.detector.model == "lvlm"
        self._detector = None if by_lvlm else Detector(settings.detector, settings.compute)
        self._encoder = load_encoder(settings.appearance, settings.compute)
        self._embedder = load_embedder(settings)
        self.name = self._encoder.name if settings.appearance.encoder == "clip" else "lvlm"
        self._prepare()
        if by_lvlm or settings.appearance.encoder == "lvlm":
            self._lvlm = load_lvlm(settings)

    @reporting_a_full_gpu()
    def __call__(self, job: DetectionJob | TextJob | CropJob) -> Detections | TextVectors | Floats:
        """Do one job."""
        if isinstance(job, TextJob):
            vectors = self._encoder.texts([caption(phrase) for phrase in job.phrases])
            phrases = dict(zip(job.phrases, vectors, strict=True))
            return TextVectors(self.name, phrases, self._bank)
        if isinstance(job, CropJob):
            return unit(self._encoder.crops(job.crops))
        return self._detect(job)

    def _prepare(self) -> None:
        self._bank = load_vectors(self._encoder, BANK)

    def _detect(self, job: DetectionJob) -> Detections:
        ring = Ring.of(job.image, wraps=job.settings.camera.wraps)
        if self._detector:
            found = sweep.detect(self._detector, job, ring)
        else:
            boxes = ring.normalise(self._lvlm.ground([job.image], job.sentence or "people")[0])
            found = Detections(boxes, np.ones(len(boxes)))
        found = found.only(areas(found.boxes) >= 1)

        features = embeddings = None
        if len(rows := _wanted(job, ring, found)):
            features = _spread(self._features(job.image, ring, found.boxes[rows]), rows, found)
        if (
            self._embedder
            and not job.light.is_grey
            and len(rows := _in_the_clear(job, ring, found))
        ):
            crops = [job.light.undo(ring.crop(job.image, box)) for box in found.boxes[rows]]
            embeddings = _spread(self._embedder.embed(crops), rows, found)
        colours = signatures(job.image, ring, found.boxes, job.light)
        return replace(found, colours=colours, features=features, embeddings=embeddings)

    def _features(self, image: Image, ring: Ring, boxes: Floats) -> Floats:
        """Apply the paper's equations 2 to 6."""
        settings, count = self._settings.appearance, len(boxes)
        if settings.weight:
            boxes = np.concatenate([boxes, around(centres(boxes), sizes(boxes) * settings.margin)])
        encode = self._encoder.crops if settings.encoder == "clip" else self._lvlm.embed
        encoded = encode([ring.crop(image, box) for box in boxes])
        return unit(encoded[:count] + settings.weight * encoded[-count:])


class Selection(Perception):
    """Gives only the people who fit a job's sentence: whom the LVLM boxes, or whom CLIP picks."""

    def __init__(self, settings: Settings) -> None:
        if settings.detector.model != "lvlm" and settings.appearance.encoder != "clip":
            raise OrmotError("choosing among a detector's boxes needs appearance.encoder: clip")
        super().__init__(settings)

    def _prepare(self) -> None:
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
            wanted, anyone = self._encoder.texts([f"a photo of {sentence}", "a photo of a person"])
            self._contrasts[sentence] = _CLIP_SCALE * (wanted - anyone)
        return found.only(found.features @ self._contrasts[sentence] > _BASELINE_LOG_ODDS)


def _spread(vectors: Floats, rows: Rows, found: Detections) -> Floats:
    """Give a row for each detection, with zeros for those that have no vector."""
    spread = np.zeros((len(found), vectors.shape[1]), vectors.dtype)
    spread[rows] = vectors
    return spread


def _in_the_clear(job: DetectionJob, ring: Ring, found: Detections) -> Rows:
    """Choose whom to embed. No gallery takes a sample of someone whom others surely hide."""
    is_sure = found.scores >= job.settings.detector.threshold
    return np.flatnonzero(occlusion(ring, found.boxes, by=is_sure) < CLEAR_SHARE)


def _wanted(job: DetectionJob, ring: Ring, found: Detections) -> Rows:
    """Choose whom to encode: newcomers first, and of the rest those in plain view."""
    appearance = job.settings.appearance
    if not appearance.refresh_s:
        return np.arange(len(found))
    needs = (found.scores >= job.settings.detector.threshold) * float(job.wants_features)
    rows, columns = ring.match(found.boxes, job.known, _KNOWN_IOU)
    needs[rows] = job.needs[columns]
    seen = zip(found.boxes, found.scores, occlusion(ring, found.boxes), strict=True)
    worth = needs * [quality(ring, *each) for each in seen] + (needs == 1) * _WORTH_ENCODING
    if found.region is not None:  # In a crowd, a poor first sight is often the last.
        is_new = np.isin(np.arange(len(found)), rows, invert=True)
        worth[is_new & (worth < _WORTH_AT_FIRST_SIGHT)] = 0
    most = max(1, round(appearance.crops_per_megapixel * ring.width * ring.height / 1e6))
    if job.is_hurried:
        most = max(min(most, 2), most // _HURRY)
    best = np.argsort(-worth, kind="stable")[:most]
    return np.asarray(best[worth[best] >= _WORTH_ENCODING])
