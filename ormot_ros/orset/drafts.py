"""An LVLM's candidate sentences for each labelled person (steps 1 and 2 of section 3.2)."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ormot_ros.evaluation.annotations import Annotation
from ormot_ros.geometry.ring import Ring
from ormot_ros.geometry.seam import SeamWatch
from ormot_ros.io.atomic import write_text
from ormot_ros.models.lvlm.interface import Lvlm
from ormot_ros.orset.pictures import Pictures, frames_by_person, read_view
from ormot_ros.orset.review import Review
from ormot_ros.orset.sentence import Sentence, format_ranges, spans
from ormot_ros.orset.types import DescriptionType

_WORTH_DESCRIBING = "Is there a clearly visible person whose clothes and activity can be made out?"
# Asked for "one short sentence", a small model answers with one word.
_PROMPTS: dict[DescriptionType, str] = {
    "appearance": "Describe the clothes of the person in the middle, with their colours.",
    "action": "What is the person in the middle doing?",
}
_MAX_TOKENS = 40
_LONGEST_STEP = 0.25


def draft_sentences(
    review: Review,
    pictures: Pictures,
    ring: Ring,
    load: Callable[[], Lvlm],
    *,
    people: Collection[int],
    views: int,
    hint: str = "",
) -> None:
    """Propose sentences for those of `people` who have none. The model loads only if some do."""
    lvlm = cache(load)
    frames = frames_by_person(review.labels)
    done = refined_views(review.work)
    waiting = [person for person in people if person in pictures.views and person not in done]
    for person in tqdm(waiting, desc="describing", unit="person", disable=not waiting):
        candidates = pictures.views[person]
        crops = [read_view(review.work, person, frame) for frame in candidates]
        worth = lvlm().verify(crops, [_WORTH_DESCRIBING])[:, 0]
        best = sorted(np.argsort(-worth)[:views])
        drafts: dict[str, tuple[str, DescriptionType]] = {}
        for kind, prompt in _PROMPTS.items():
            answer = lvlm().write(
                [crops[i] for i in best], f"{prompt} {hint}".strip(), max_tokens=_MAX_TOKENS
            )
            drafts[kind] = _referring(answer), kind
        for gone, back in _crossings(review.labels, ring, person, frames[person]):
            text = f"The person who disappears at the {gone} edge and reappears at the {back} edge."
            drafts[f"{gone}-edge"] = text, "omnidirectional"
        present = format_ranges(spans(review.labels, {person}))
        for name, (text, kind) in drafts.items():
            key, ids = f"{person}-{name}", str(person)
            review.propose(
                Sentence(key=key, person=person, text=text, ids=ids, frames=present, types=(kind,))
            )
        done[person] = [candidates[i] for i in best]
        write_text(review.work / "described.json", json.dumps(done))


def refined_views(work: Path) -> dict[int, list[int]]:
    """Give the keyframes that the model chose for each person whom it has described."""
    path = work / "described.json"
    stored = json.loads(path.read_bytes()) if path.exists() else {}
    return {int(person): frames for person, frames in stored.items()}


def _referring(answer: str) -> str:
    """Turn "The man in the middle is waving. He…" into "The man waving."."""
    first = re.split(r"(?<=[.!?])\s", " ".join(answer.split()))[0]
    # That was the middle of the crop, which says nothing of their place in the scene.
    placeless = re.sub(r" in the middle(?! of (?!the (image|picture)))( of the \w+)?", "", first)
    return re.sub(r"^((?:The|A) \w+) is (?=\w+ing\b)", r"\1 ", placeless)


def _crossings(
    labels: Annotation, ring: Ring, person: int, frames: Sequence[int]
) -> Iterator[tuple[str, str]]:
    """Name the edges by which someone leaves and returns: a crop cannot show the model that."""
    boxes = [labels.tracks[frame][person] for frame in frames]
    seam = SeamWatch(ring)
    for before, box in pairwise([boxes[0], *boxes]):
        gone = seam.exit_edge(box)
        # Labels also join up people who leave, and come back somewhere else.
        if gone and abs(ring.shortest(box[0] - before[0])) < _LONGEST_STEP * ring.width:
            yield gone, "right" if gone == "left" else "left"
