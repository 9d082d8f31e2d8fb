"""The scores of a run: pooled, by scene and by sentence."""

from collections.abc import Sequence
from typing import Any

from tabulate import tabulate

from ormot_ros.evaluation.annotations import Annotation
from ormot_ros.evaluation.metrics import METRICS, Score, false_alarm_percent, mean_hota, pool

_SENTENCE_COLUMNS = 60


def summarise(scored: Sequence[tuple[Annotation, Score]]) -> dict[str, Any]:
    """Give what `--json` writes. Every figure runs from 0 to 100."""
    scores = [score for _, score in scored]
    scenes = sorted({annotation.scene for annotation, _ in scored})
    return {
        "pooled": pool(scores),
        "mean_hota": mean_hota(scores),
        "false_alarm_percent": false_alarm_percent(scores),
        "scenes": {
            scene: pool(score for annotation, score in scored if annotation.scene == scene)
            for scene in scenes
        },
        "sentences": [
            {
                "scene": annotation.scene,
                "description": annotation.description,
                "file": str(annotation.path),
                "model_written": annotation.model_written,
                "matches_someone": bool(score.true_boxes),
                "frames": score.frames,
                "frames_with_track": score.frames_with_track,
                **pool([score]),
            }
            for annotation, score in scored
        ],
    }


def render(summary: dict[str, Any]) -> str:
    """Lay a summary out as tables, with the pooled figures last, where a terminal shows them."""
    matched = [entry for entry in summary["sentences"] if entry["matches_someone"]]
    unmatched = [entry for entry in summary["sentences"] if not entry["matches_someone"]]
    parts, notes = [], []
    if matched:
        rows = [[*_names(entry), *_figures(entry)] for entry in matched]
        parts.append(_table(rows, ["scene", "sentence"], METRICS))
        notes.append(
            f"Mean HOTA over the sentences that match someone ({len(matched)}):"
            f" {summary['mean_hota']:.2f}"
        )
    if unmatched:
        rows = [[*_names(e), str(e["frames_with_track"]), str(e["frames"])] for e in unmatched]
        parts.append(
            _table(rows, ["scene", "sentence that matches nobody"], ["with a track", "frames"])
        )
    if summary["false_alarm_percent"] is not None:
        notes.append(
            f"Frames with a track when nobody matches: {summary['false_alarm_percent']:.2f}%"
        )
    if unreviewed := sum(entry["model_written"] for entry in summary["sentences"]):
        notes.append(f"Sentences that are model-written and not reviewed: {unreviewed}")
    totals = [*summary["scenes"].items(), ("pooled", summary["pooled"])]
    parts.append(_table([[name, *_figures(entry)] for name, entry in totals], ["scene"], METRICS))
    return "\n\n".join([*parts, "\n".join(notes)]).rstrip()


def _names(entry: dict[str, Any]) -> tuple[str, str]:
    text = "".join(c for c in " ".join(entry["description"].split()) if c.isprintable())
    if len(text) > _SENTENCE_COLUMNS:
        text = text[: _SENTENCE_COLUMNS - 1] + "…"
    return entry["scene"], text


def _figures(entry: dict[str, Any]) -> list[str]:
    return [f"{entry[name]:.2f}" for name in METRICS]


def _table(rows: list[list[str]], names: Sequence[str], figures: Sequence[str]) -> str:
    sides = ["left"] * len(names) + ["right"] * len(figures)
    headers = [*names, *figures]
    return str(tabulate(rows, headers, tablefmt="github", disable_numparse=True, colalign=sides))
