"""Everyone round the robot: where they are, where they have been and how they looked."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from ormot_ros.engine.attention import Attention, Demand
from ormot_ros.engine.backlog import Backlog
from ormot_ros.engine.crowd import Crowd
from ormot_ros.engine.jobs import DetectionJob
from ormot_ros.engine.locator import Locator
from ormot_ros.engine.optics import Optics
from ormot_ros.engine.throttle import Throttle
from ormot_ros.frame import Floats, Frame, Image
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.geometry.trajectory import Trajectory
from ormot_ros.identity.gallery import Sample
from ormot_ros.identity.identity import Identity
from ormot_ros.identity.lock import POINTING_IOU
from ormot_ros.identity.registry import Registry
from ormot_ros.result import Person, Setup
from ormot_ros.scoring.cues import Others
from ormot_ros.scoring.memory import Memory, is_headless, quality
from ormot_ros.scoring.observation import Observation
from ormot_ros.settings import Settings
from ormot_ros.tracking.flow import Grey
from ormot_ros.tracking.light import LightMeter
from ormot_ros.tracking.track import Detections, Track
from ormot_ros.tracking.tracker import Match, RingTracker

_LONGEST_GAP_S = 10.0
_MASKED_SHARE = 0.6
# A grey picture says little of a sentence beside any in colour.
_GREY_WORTH = 0.02


@dataclass(frozen=True)
class Snapshot:
    """A frame as the models get it: shrunk by `scale` if it is very large."""

    frame: Frame
    scale: float

    @cached_property
    def image(self) -> Image:
        """The pixels."""
        if self.scale == 1:
            return self.frame.image
        # INTER_AREA would hold up the frame clock for tens of milliseconds.
        return np.asarray(cv2.resize(self.frame.image, None, fx=self.scale, fy=self.scale))


class World:
    """The people in an unbroken run of frames of one size."""

    def __init__(
        self,
        settings: Settings,
        frame: Frame,
        registry: Registry,
        meter: LightMeter,
        optics: Optics,
    ) -> None:
        registry.restart()
        self.registry, self._meter, self.optics = registry, meter, optics
        self.settings = replace(settings, camera=optics.camera)
        self.ring = Ring.of(frame.image, wraps=optics.camera.wraps)
        self.locator = Locator(optics.camera, self.ring)
        self.visible: list[Identity] = []
        self._started_s = frame.stamp_s
        self._detected_s: float | None = None
        pixels = self.ring.width * self.ring.height
        self.now = Snapshot(frame, min(1, math.sqrt(settings.detector.megapixels * 1e6 / pixels)))
        self._tracker = RingTracker(settings.tracking, self.ring, registry.ids)
        shares = as_boxes(optics.camera.masked_boxes()) * ((self.ring.width, self.ring.height) * 2)
        self._mask = as_boxes([optics.convert(tuple(box)) for box in shares])
        self._masked = self._pointed = as_boxes([])
        self._crowd = Crowd()
        self.backlog = Backlog(self._crowd)
        self._throttle, self._attention = Throttle(), Attention()
        self._held: Snapshot | None = None
        self._offered: Snapshot | None = None

    def configure(self, settings: Settings) -> None:
        """Take new rates and thresholds."""
        self.settings = replace(settings, camera=self.settings.camera)
        self._tracker.settings = settings.tracking

    def continues_with(self, frame: Frame) -> bool:
        """Tell whether a frame follows on: not after a loop, a jump in time or another camera."""
        last = self.now.frame
        elapsed_s = frame.stamp_s - last.stamp_s
        is_same = (
            frame.image.shape == last.image.shape and self.optics.camera == self.settings.camera
        )
        return is_same and 0 <= elapsed_s <= _LONGEST_GAP_S

    def has_begun(self) -> bool:
        """Tell whether the detector has answered yet."""
        return self._detected_s is not None

    def is_stale(self) -> bool:
        """Tell whether the detector has been silent for so long that no track is trusted."""
        last_s = self._started_s if self._detected_s is None else self._detected_s
        return self.now.frame.stamp_s - last_s > self.settings.tracking.stale_s

    def predict(self, frame: Frame) -> None:
        """Carry everyone to a new frame."""
        self.now = Snapshot(frame, self.now.scale)
        self._meter.see(frame.image, frame.stamp_s)
        grey = Grey.of(frame.image, self.ring)
        turn_px = self.locator.move(frame, grey.pixels, np.concatenate([self.boxes(), self._mask]))
        self._tracker.predict(frame.stamp_s, grey, turn_px)

    def interrupt(self) -> None:
        """Publish nobody until they have been detected in a later frame."""
        self._tracker.interrupt()
        self._attention.forget()
        self._throttle, self.visible, self._offered = Throttle(), [], self.now

    def is_due(self, *, at_once: bool = False) -> bool:
        """Tell whether it is time for another detector pass. No frame has two."""
        when = self.now.frame.stamp_s, self.settings.detector.rate_hz
        return self._offered is not self.now and (at_once or self._throttle.is_due(*when))

    def detection_job(self, demand: Demand) -> DetectionJob:
        """Ask for this frame's people."""
        stamp_s, attention, scale = self.now.frame.stamp_s, self._attention, self.now.scale
        self._throttle.spend(stamp_s, self.settings.detector.rate_hz)
        self._held = self._offered = self.now
        self._pointed = demand.pointed
        self._tracker.hold()
        people = list(demand.people)
        defers = self._has_backlog() and attention.is_swamped
        needs = [
            attention.need(each, demand, stamp_s, self.settings)
            if each.memory.features or not defers
            else 0
            for each in people
        ]
        return DetectionJob(
            self.now.image,
            as_boxes([*(each.track.box for each in people), *self._masked]) * scale,
            np.pad(needs, (0, len(self._masked))),
            self.settings,
            self._meter.light,
            attention.focus(demand, stamp_s, self.settings).scaled(scale),
            is_hurried=attention.is_behind,
            wants_features=demand.is_searching and not defers,
        )

    def update(self, found: Detections) -> None:
        """Take in the answer to the last detection job."""
        assert self._held
        seen = self._held.frame
        found = found.scaled(1 / self._held.scale)
        is_masked = self.ring.covered(found.boxes, self._mask).sum(axis=1) > _MASKED_SHARE
        tracker, self._masked, found = self._tracker, found.boxes[is_masked], found.only(~is_masked)
        threshold = self.settings.detector.threshold
        # Where the user says that someone stands, a faint detection or a doubted track starts anew.
        pointed, _ = self.ring.match(found.boxes, self._pointed, POINTING_IOU)
        scores = found.scores.copy()
        scores[pointed] = 1
        matches = tracker.update(replace(found, scores=scores), threshold)
        samples = {match: self._sample(match, found, seen.stamp_s) for match in matches}
        self.registry.update(tracker, samples, self._identity_of, seen.stamp_s)
        self._attention.note(found, is_late=self._held is not self.now)
        # A track ends if its person has been recognised elsewhere.
        for match in (each for each in matches if each.track in tracker.tracks):
            person = self.registry.of(match.track)
            if match.row in pointed and not person.is_confirmed:
                self.registry.split(person, self._identity_of(match.track))
            self._remember(match, samples[match], found, self._held)
        self.backlog.keep(self.registry.identities)
        self._detected_s = seen.stamp_s

    def locate(self) -> tuple[Person, ...]:
        """Note who is in view in this frame, and where. Call it once a frame."""
        self.visible = [self.registry.of(track) for track in self._tracker.visible()]
        return self.locator.locate(self.now.frame, self.visible)

    def setup(self) -> Setup:
        """Say what the camera is taken to be in this frame."""
        camera, frame = self.settings.camera, self.now.frame
        return Setup(
            camera.projection,
            camera.wraps,
            self.locator.camera.height_m,
            frame.mounting.fixed_frame,
            (*filter(None, (self.optics.warning, self.locator.warning)), *frame.mounting.warnings),
            frame.image if camera.projection == "dual_fisheye" else None,
        )

    def others(self, memory: Memory) -> Others:
        """Give the running features of the people seen lately, but for one of them."""
        return self._crowd.others(memory, self.registry.identities)

    def boxes(self) -> Floats:
        """Give the boxes of the people in view."""
        return as_boxes([identity.track.box for identity in self.visible])

    def _has_backlog(self) -> bool:
        """Tell whether newcomers queue for the encoder, which must then need only their crop."""
        appearance = self.settings.appearance
        return self._attention.is_behind and appearance.encoder == "clip" and not appearance.weight

    def _identity_of(self, track: Track) -> Identity:
        return Identity(track, Trajectory(self.locator.camera, newcomer=self.has_begun()))

    def _sample(self, match: Match, found: Detections, stamp_s: float) -> Sample:
        box, (colour, _, embedding) = found.boxes[match.row], found.vectors(match.row)
        clarity = quality(self.ring, box, found.scores[match.row], match.hidden)
        seen = Observation(stamp_s, clarity, colour, box[3] - box[1])
        return Sample(seen, embedding, match.hidden, is_headless(self.ring, box))

    def _remember(self, match: Match, sample: Sample, found: Detections, seen: Snapshot) -> None:
        person, observation = self.registry.of(match.track), sample.observation
        if self._meter.light.is_grey:
            observation = replace(observation, quality=_GREY_WORTH * observation.quality)
        box, (_, feature, _) = found.boxes[match.row], found.vectors(match.row)
        person.memory.offer(observation, seen.frame.image, self.ring, box)
        if feature is not None:
            self._crowd.add(person, observation, feature)
        elif self._has_backlog() and not person.memory.features:
            crop = Ring.of(seen.image, wraps=self.ring.wraps).crop(seen.image, box * seen.scale)
            self.backlog.offer(person, sample._replace(observation=observation), crop)
