"""Weights files, which hold an entry for each pair of models."""

import json
from collections.abc import Sequence
from pathlib import Path

from ormot_ros.io.atomic import write_text
from ormot_ros.scoring.scorers import WEIGHTS, Fitted


def write_weights(
    path: Path, encoder: str, lvlm: str, scorer: Fitted, same_person: Sequence[object]
) -> None:
    """Put one pair's weights in a file, and leave the other pairs' as they are."""
    document = json.loads((path if path.exists() else WEIGHTS).read_bytes())
    kept = document["scorers"] if path.exists() else []
    others = [one for one in kept if (one["encoder"], one["lvlm"]) != (encoder, lvlm)]
    entry = {"encoder": encoder, "lvlm": lvlm, "before": scorer.before, "after": scorer.after}
    document["scorers"] = sorted([*others, entry], key=lambda one: (one["encoder"], one["lvlm"]))
    document["same_person"] = same_person or document["same_person"]
    write_text(path, json.dumps(document, indent=2) + "\n")
