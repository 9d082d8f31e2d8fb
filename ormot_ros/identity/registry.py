"""Who is who: ids given back to those who return, and taken from tracks that have jumped."""

import itertools
import math
from collections.abc import Callable, Collection, Mapping, Sequence

from ormot_ros.identity.gallery import Appearance, Gallery, Sample
from ormot_ros.identity.identity import Identity
from ormot_ros.identity.lineup import Lineup
from ormot_ros.identity.metric import Metric
from ormot_ros.identity.presence import Presence
from ormot_ros.scoring.cues import Cues
from ormot_ros.scoring.scorers import Scorers
from ormot_ros.settings.identity import IdentitySettings
from ormot_ros.tracking.track import Track
from ormot_ros.tracking.tracker import Match, RingTracker

# These are log-odds. A wrong person is far worse than no person, so a return must be sure.
_SURE, _LIKELY, _PLAUSIBLE, _UNLIKELY = 1.2, 0.8, -1.0, -2.2
_LEAST_LEADS = {"colour lead": 0.02, "embedding lead": 0.1}
# A likeness that lasts adds up, in seconds times the log-odds by which it is more than plausible.
_ENOUGH_S = 4.0
# Each sample fewer than these asks for so much more in log-odds.
_SAMPLES_TO_DECIDE, _HASTE = 3, 1.0
_NEWCOMER_S, _EAGER_S, _RETRY_S = 30.0, 3.0, 1.0
# A longer step between two stamps is taken for a clock that was set.
_LONGEST_STEP_S, _ROUNDING_S = 600.0, 1e-4


class Registry:
    """Outlives every run of frames. Its clock only goes forward, whatever the stamps do.

    `held` are the ids that are never forgotten.
    """

    def __init__(self, settings: IdentitySettings, scorers: Scorers) -> None:
        self.settings = settings
        self.ids = itertools.count(1)
        self.held: Collection[int] = ()
        self._scorers, self._metric = scorers, Metric()
        self._tracked: dict[Track, Identity] = {}
        self._galleries: dict[int, Gallery] = {}
        self._renamed: dict[int, int] = {}
        self._now_s, self._stamp_s = 0.0, math.nan

    @property
    def identities(self) -> Collection[Identity]:
        """Everyone who has a track, seen or not."""
        return self._tracked.values()

    def of(self, track: Track) -> Identity:
        """Give a track's person."""
        return self._tracked[track]

    def current(self, id: int) -> int:
        """Give the id that someone has now, who may since have been recognised."""
        return self._renamed.get(id, id)

    def knows(self, id: int) -> bool:
        """Tell whether someone who has had that id is tracked or remembered."""
        return self.current(id) in self._galleries

    def is_newcomer(self, identity: Identity) -> bool:
        """Tell whether someone has only just come, and may yet be recognised."""
        return self._now_s - identity.since_s < _EAGER_S

    def restart(self) -> None:
        """Take everyone to have left."""
        self._keep(())

    def update(
        self,
        tracker: RingTracker,
        samples: Mapping[Match, Sample],
        identity_of: Callable[[Track], Identity],
        stamp_s: float,
    ) -> None:
        """Take the matches of one detector pass, and change the ids that their looks belie."""
        last_s, step_s = self._now_s, stamp_s - self._stamp_s
        self._now_s += step_s if 0 < step_s < _LONGEST_STEP_S else 1.0
        self._stamp_s = stamp_s
        self._forget()
        for match, sample in samples.items():
            identity = self._tracked.get(match.track) or self._enrol(identity_of(match.track))
            identity.see(sample, match.missed_s, self._now_s)
            if not identity.doubt:
                self._metric.learn(sample, identity.gallery)
            unbroken_s = 0 if match.missed_s else match.elapsed_s + _ROUNDING_S
            identity.note(self._now_s - unbroken_s, self._now_s)
        lineup = Lineup(self._galleries, self._metric)
        for identity in [self._tracked[match.track] for match in samples]:
            if identity.doubt and tracker.association.has_final_ids:
                identity.settle()
            elif identity.doubt and self._has_jumped(identity, lineup):
                self.split(identity, identity_of(identity.track))
        for match in () if tracker.association.has_final_ids else samples:
            if (tracked := self._tracked.get(match.track)) and self._is_due(tracked, last_s):
                self._recognise(tracked, lineup)
        tracker.drop([track for track in tracker.tracks if track not in self._tracked])
        self._keep(set(tracker.tracks))

    def split(self, old: Identity, new: Identity) -> None:
        """Give the track a new id and a new history. Its old person is taken to have left."""
        assert old.doubt
        old.gallery.presence.forget_since(old.doubt.since_s)
        new.track.id, new.track.feature = next(self.ids), None
        new.recent, new.doubt = old.recent.copy(), old.doubt
        new.settle()
        self._enrol(new)

    def _has_jumped(self, identity: Identity, lineup: Lineup) -> bool:
        """Weigh a doubt, and settle it if the track is still on its person."""
        assert identity.doubt
        doubt, clear = identity.doubt, [each for each in identity.recent if each.is_clear]

        def by_looks(samples: Sequence[Sample]) -> float:
            if not (appearance := Appearance.of(samples)):
                return 0.0
            cues = lineup.cues(appearance, doubt.presence, also=identity.id)
            return self._scorers.same_person(cues[identity.id])

        log_odds = doubt.trust + by_looks(clear)
        identity.is_confirmed = log_odds > _LIKELY
        if len(clear) < _SAMPLES_TO_DECIDE:
            return False
        is_full = len(clear) == identity.recent.maxlen
        # A box slides from one person to the next, so the first samples may vouch for a stranger.
        if log_odds > _SURE and (is_full or by_looks(clear[-1:]) > _PLAUSIBLE):
            identity.settle()
        return log_odds < (_LIKELY if is_full else _UNLIKELY)

    def _is_due(self, identity: Identity, last_s: float) -> bool:
        """Tell whether to look for a newcomer's earlier id: at once, and then now and again."""
        age_s = self._now_s - identity.since_s
        is_due = self.is_newcomer(identity) or last_s // _RETRY_S < self._now_s // _RETRY_S
        return is_due and age_s < _NEWCOMER_S and not identity.doubt

    def _recognise(self, identity: Identity, lineup: Lineup) -> None:
        appearance, presence = Appearance.of(identity.recent), identity.gallery.presence
        if not appearance:
            return
        caution = _HASTE * max(_SAMPLES_TO_DECIDE - appearance.samples, 0)
        log_odds = {
            key: self._scorers.same_person(cues) - caution
            for key, cues in lineup.cues(appearance, presence, without=identity.id).items()
            if _stands_out(cues) and self._could_be(key, presence)
        }
        elapsed_s = min(self._now_s - identity.compared_s, _RETRY_S)
        identity.compared_s = self._now_s
        identity.support_s = {
            key: max(identity.support_s.get(key, 0) + (value - _PLAUSIBLE) * elapsed_s, 0)
            for key, value in log_odds.items()
        }
        known = max(log_odds, key=log_odds.__getitem__, default=None)
        if known and (log_odds[known] > _SURE or identity.support_s[known] > _ENOUGH_S):
            self._merge(identity, known)

    def _could_be(self, key: int, presence: Presence) -> bool:
        """Whoever was seen at the same time as someone can never be them."""
        gallery = self._galleries.get(key)
        is_here = any(
            t.id == key and not t.missed_s and e.is_confirmed for t, e in self._tracked.items()
        )
        return bool(gallery and not is_here and not gallery.presence.overlaps(presence))

    def _merge(self, identity: Identity, known: int) -> None:
        """Give someone the older of their two ids. The other track with one of them ends."""
        self._keep({track for track in self._tracked if track.id != known})
        kept, gone = sorted((identity.id, known))
        self._galleries[kept].absorb(self._galleries.pop(gone))
        renamed = self._renamed | {gone: gone}
        self._renamed = {old: kept if new == gone else new for old, new in renamed.items()}
        identity.gallery, identity.track.id = self._galleries[kept], kept

    def _enrol(self, identity: Identity) -> Identity:
        identity.since_s = identity.compared_s = self._now_s
        self._tracked[identity.track], self._galleries[identity.id] = identity, identity.gallery
        return identity

    def _keep(self, tracks: Collection[Track]) -> None:
        for track in [track for track in self._tracked if track not in tracks]:
            self._tracked.pop(track).file()

    def _forget(self) -> None:
        kept = {track.id for track in self._tracked} | set(map(self.current, self.held))
        away = [(key, gallery) for key, gallery in self._galleries.items() if key not in kept]
        for rank, (key, gallery) in enumerate(sorted(away, key=lambda e: -e[1].presence.last_s)):
            is_old = self._now_s - gallery.presence.last_s > self.settings.memory_s
            if is_old or gallery.is_empty or rank >= self.settings.max_people:
                del self._galleries[key]
        self._renamed = {old: new for old, new in self._renamed.items() if new in self._galleries}


def _stands_out(cues: Cues) -> bool:
    """Between people who look the same, nobody is guessed."""
    return any(cues.get(name, 0) > least for name, least in _LEAST_LEADS.items())
