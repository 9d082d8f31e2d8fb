"""ORSet files from cards: one for each wording, however many cards hold it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ormot_ros.evaluation.annotations import Annotation, Tracks
from ormot_ros.geometry.intervals import joined
from ormot_ros.orset.sentence import Sentence


def by_file(cards: Iterable[Sentence]) -> dict[str, list[Sentence]]:
    """Group sound cards under the key that names their file. Drafts never join accepted ones."""
    groups = defaultdict(list)
    for card in sorted(cards, key=lambda card: card.key):
        groups[card.wording].append(card)
    chosen = ([c for c in cards if c.status == "accepted"] or cards for cards in groups.values())
    return {cards[0].key: cards for cards in chosen}


def document(cards: Sequence[Sentence], labels: Annotation) -> str:
    """Give a file's text, with each card's people in that card's frames."""
    tracks: Tracks = defaultdict(dict)
    for card in cards:
        for frame, people in card.tracks(labels).items():
            tracks[frame] |= people
    end = max(labels.scored_frames or labels.tracks)
    ranges = joined(each for card in cards if card.people() for each in card.ranges())
    fields: dict[str, object] = {
        "scene_id": labels.scene,
        "description": cards[0].text.strip(),
        "model_written": cards[0].status != "accepted",
        "types": list(dict.fromkeys(name for card in cards for name in card.types)),
        "frame_range": [(first, min(last, end)) for first, last in ranges if first <= end],
        "annotations": {
            frame: [{"id": person, "bbox": box} for person, box in sorted(people.items())]
            for frame, people in sorted(tracks.items())
        },
    }
    if labels.scored_frames is not None:
        fields["scored_frames"] = sorted(labels.scored_frames)
    return json.dumps(fields, ensure_ascii=False) + "\n"
