"""Someone who is tracked, and whether the track is still on them."""

import math
from collections import deque
from dataclasses import dataclass, field

from ormot_ros.geometry.trajectory import Trajectory
from ormot_ros.identity.gallery import Appearance, Gallery, Sample
from ormot_ros.identity.presence import Presence
from ormot_ros.scoring.memory import Memory
from ormot_ros.tracking.colour import likeness
from ormot_ros.tracking.track import Track

_FILING_S = 0.7
_RECENT_SAMPLES = 12
_ABRUPT_LIKENESS = 0.75
# The log-odds that a track is still on its person after an overlap, and how fast a gap spends them.
_TRUST, _TRUST_LOSS, _BRIEF_GAP_S = 5.0, 1.5, 0.3
# The same after a change of colours that no overlap explains.
_TRUST_AFTER_JUMP = 3.5


@dataclass
class Doubt:
    """Since when a track may be on someone else, and the log-odds by its motion that it is not.

    `presence` is of whoever the track has been on since.
    """

    since_s: float
    trust: float
    presence: Presence = field(default_factory=Presence)


@dataclass(eq=False)
class Identity:
    """While there is `doubt`, the samples wait in `recent`, so that a stranger's spoil nothing.

    Someone who `is_confirmed` is very likely the person whom their id stands for.
    """

    track: Track
    trajectory: Trajectory
    memory: Memory = field(default_factory=Memory)
    gallery: Gallery = field(default_factory=Gallery)
    recent: deque[Sample] = field(default_factory=lambda: deque(maxlen=_RECENT_SAMPLES))
    doubt: Doubt | None = None
    is_confirmed: bool = True
    since_s: float = 0.0
    compared_s: float = 0.0
    support_s: dict[int, float] = field(default_factory=dict)
    """The evidence so far that this is someone who had another id."""
    _unfiled: list[Sample] = field(default_factory=list)

    @property
    def id(self) -> int:
        """The track's."""
        return self.track.id

    def see(self, sample: Sample, missed_s: float, now_s: float) -> None:
        """Take a detection. A gap, an overlap or a sudden change of colours is cause for doubt."""
        is_known = not self.gallery.is_empty
        jumps = is_known and sample.is_clear and self._jumps(sample)
        if is_known and (missed_s or not sample.is_clear or jumps):
            trust = _TRUST - _TRUST_LOSS * math.log1p(missed_s / _BRIEF_GAP_S)
            if jumps and self.recent[-1].is_clear:
                trust = min(trust, _TRUST_AFTER_JUMP)
            if self.doubt is None:
                self.file()
                self.doubt = Doubt(now_s, trust)
                self.recent.clear()
            self.doubt.trust = min(self.doubt.trust, trust)
        self.recent.append(sample)
        if self.doubt is None:
            self._unfiled.append(sample)
            age_s = sample.observation.stamp_s - self._unfiled[0].observation.stamp_s
            if age_s >= _FILING_S or self.gallery.is_empty:
                self.file()

    def note(self, start_s: float, end_s: float) -> None:
        """Note a time in which the track was seen without a break."""
        if self.doubt:
            self.doubt.presence.note(start_s, end_s)
        if self.is_confirmed:
            self.gallery.presence.note(start_s, end_s)

    def settle(self) -> None:
        """End the doubt: the recent samples, and their times, are this person's."""
        if self.doubt:
            self.gallery.presence.absorb(self.doubt.presence)
        self.doubt, self.is_confirmed, self._unfiled = None, True, list(self.recent)
        self.file()

    def file(self) -> None:
        """Put the samples that are sure into the gallery."""
        if appearance := Appearance.of(self._unfiled):
            self.gallery.add(appearance)
        self._unfiled = []

    def _jumps(self, sample: Sample) -> bool:
        if sample.is_headless:  # Coming so close changes what the box shows.
            return False
        now, last = sample.observation.colour, self.recent[-1].observation.colour
        return now is not None and last is not None and bool(likeness(now, last) < _ABRUPT_LIKENESS)
