"""Fits the scorer of one encoder and one LVLM, and writes it into the package's weights file.

It also writes, for each scene, the weights fitted without it, on which that scene is scored.
"""

import argparse
import tempfile
from collections.abc import Sequence
from itertools import compress, islice
from pathlib import Path

from fitting.examples import Example, Footage
from fitting.folds import weights_without
from fitting.labels import read_sentences
from fitting.logistic import fit
from fitting.pairs import Pairs
from fitting.weights import write_weights
from ormot_ros.engine.judge import Judge
from ormot_ros.engine.perception import Perception
from ormot_ros.evaluation.annotations import read_annotations
from ormot_ros.evaluation.scenes import open_scenes
from ormot_ros.identity.lineup import CUE_SETS
from ormot_ros.scoring.cues import ENCODER_CUES, VERDICT
from ormot_ros.scoring.scorers import HOPELESS, WEIGHTS, Fitted
from ormot_ros.settings import Settings
from ormot_ros.settings.options import add_settings_options, settings_from


def main() -> None:
    """Pass over the scenes once without the LVLM, to learn whom to show it, and once with it."""
    parser = argparse.ArgumentParser(prog="python -m fitting", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds referring/")
    parser.add_argument(
        "--frames", type=int, default=200, help="of each scene, for the LVLM (default: 200)"
    )
    add_settings_options(parser)
    arguments = parser.parse_args()
    settings = settings_from(arguments).changed({"detector.sweep_s": 0.0})
    perception, judge = Perception(settings), Judge(settings)
    scenes = _footage(arguments.data, perception)

    unjudged, pairs = _first_pass(scenes, settings)
    with tempfile.TemporaryDirectory() as folder:
        before, draft = fit(unjudged, ENCODER_CUES), Path(folder, "weights.json")
        # Under these weights a Yes always counts, so everyone who is not hopeless is judged.
        open_minded = Fitted(before, {VERDICT: 1.0})
        write_weights(draft, perception.name, judge.name, open_minded, [])
        drafted = settings.changed({"grounding.weights": str(draft)})
        runs = [islice(each.run(drafted, judge), arguments.frames) for each in scenes]
        judged = [e for each, run in zip(scenes, runs, strict=True) for e in each.examples(run)]

    for left_out in (None, *dict.fromkeys(example.scene for example in unjudged)):
        first, second, same = (
            [example for example in examples if example.scene != left_out]
            for examples in (unjudged, judged, pairs)
        )
        path = weights_without(left_out) if left_out else WEIGHTS
        identity = _same_person(same) if settings.identity.model else []
        write_weights(path, perception.name, judge.name, _scorer(first, second), identity)
        print(f"Wrote {path}")


def _footage(data: Path, perception: Perception) -> list[Footage]:
    sentences = read_sentences(data)
    everyone = {one.scene: one for one in read_annotations(data / "referring/everyone")}
    return [
        Footage(scene, [s for s in sentences if s.scene == name], everyone.get(name), perception)
        for name, scene in open_scenes(data / "referring/scenes", sentences).items()
    ]


def _first_pass(
    scenes: Sequence[Footage], settings: Settings
) -> tuple[list[Example], list[Example]]:
    phrases: list[Example] = []
    people: list[Example] = []
    for footage in scenes:
        engines = footage.run(settings, None)
        if footage.everyone:
            pairs = Pairs(footage.everyone)
            phrases += footage.examples(pairs.watch(engines, footage.perception))
            people += pairs.examples()
        else:
            phrases += footage.examples(engines)
    return phrases, people


def _scorer(unjudged: Sequence[Example], judged: Sequence[Example]) -> Fitted:
    before = fit(unjudged, ENCODER_CUES)
    asked = [each for each in judged if Fitted(before, before).prior(each.cues) >= HOPELESS]
    return Fitted(before, fit(asked, (*ENCODER_CUES, VERDICT)))


def _same_person(pairs: Sequence[Example]) -> list[dict[str, float]]:
    """Fit each set of cues on the examples that it would decide."""
    deciding = [next(cues for cues in CUE_SETS if one.cues.keys() >= set(cues)) for one in pairs]
    return [fit(list(compress(pairs, map(cues.__eq__, deciding))), cues) for cues in CUE_SETS]


if __name__ == "__main__":
    main()
