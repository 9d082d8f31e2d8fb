"""Examples for telling whether an appearance is of a gallery's person."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from fitting.examples import Example, Recorder
from ormot_ros.engine.core import Engine
from ormot_ros.evaluation.annotations import Annotation
from ormot_ros.evaluation.metrics import SAME_PERSON_IOU
from ormot_ros.geometry.ring import Ring, as_boxes
from ormot_ros.identity.gallery import Appearance, Gallery, Sample
from ormot_ros.identity.lineup import Lineup
from ormot_ros.identity.metric import Metric
from ormot_ros.identity.presence import Presence
from ormot_ros.scoring.observation import Observation
from ormot_ros.tracking.track import Detections, occlusion

# The longer ago, the more the place and the view have changed.
_GAPS_S = (3.0, 10.0, 30.0)
# The labels say that all of these people are different, as being seen together would.
_ALWAYS = Presence([(0.0, 1e6)])
_FILED, _PROBED = 4, 8


class Pairs:
    """Sorts a scene's detections by their labelled person."""

    def __init__(self, everyone: Annotation) -> None:
        self._labels = everyone
        self._samples: dict[int, list[Sample]] = defaultdict(list)

    def watch(self, engines: Iterator[Engine], perception: Recorder) -> Iterator[Engine]:
        """Take the detector's passes from a first run, and hand the run on."""
        count = 0
        for engine in engines:
            if engine.world and len(perception.replies) > count:
                count, frame = len(perception.replies), engine.world.now.frame
                self.add(frame.index, frame.stamp_s, perception.replies[-1], engine.world.ring)
            yield engine

    def add(self, index: int, stamp_s: float, found: Detections, ring: Ring) -> None:
        """Take one detector pass."""
        people = self._labels.tracks.get(index, {}) | self._labels.ignored.get(index, {})
        rows, columns = ring.match(found.boxes, as_boxes(list(people.values())), SAME_PERSON_IOU)
        hidden = occlusion(ring, found.boxes[rows])
        for row, column, share in zip(rows, columns, hidden, strict=True):
            colour, _, embedding = found.vectors(row)
            observation = Observation(stamp_s, 1.0, colour)
            self._samples[list(people)[column]].append(Sample(observation, embedding, share))

    def examples(self) -> Iterator[Example]:
        """Compare each short run of samples with everyone's gallery as it was a while before."""
        for gap_s in _GAPS_S:
            yield from self._after(gap_s)

    def _after(self, gap_s: float) -> Iterator[Example]:
        probes = sorted(
            ((run[0].observation.stamp_s, person, run) for person, run in self._runs(_PROBED)),
            key=lambda probe: probe[0],
        )
        unfiled = sorted(self._runs(_FILED), key=lambda each: -each[1][-1].observation.stamp_s)
        galleries: dict[int, Gallery] = defaultdict(Gallery)
        metric = Metric()
        for start_s, person, run in probes:
            while unfiled and unfiled[-1][1][-1].observation.stamp_s < start_s - gap_s:
                owner, old = unfiled.pop()
                for sample in old:
                    metric.learn(sample, galleries[owner])
                if filed := Appearance.of(old):
                    galleries[owner].add(filed)
                    galleries[owner].presence = _ALWAYS
            if appearance := Appearance.of(run):
                lineup = Lineup(galleries, metric)
                in_colours = appearance._replace(embedding=None)
                # Once more without their own gallery, as when a stranger comes.
                for seen, without in product((appearance, in_colours), (None, person)):
                    for owner, cues in lineup.cues(seen, _ALWAYS, without=without).items():
                        yield Example(
                            self._labels.scene, (person, owner, gap_s), cues, owner == person
                        )

    def _runs(self, length: int) -> Iterator[tuple[int, list[Sample]]]:
        for person, samples in self._samples.items():
            for start in range(0, len(samples) - length + 1, length):
                yield person, samples[start : start + length]
