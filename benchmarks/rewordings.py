"""Whether a request gives the same people however it is put."""

import argparse
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from tabulate import tabulate

from benchmarks.accuracy import tracked
from ormot_ros.evaluation.annotations import read_annotations
from ormot_ros.evaluation.store import default_folder
from ormot_ros.language.reader import read

_SCENE = "mall"
_REWORDINGS = {
    "the man in a red polo shirt": (
        "could you follow the guy with the red polo shirt, please",
        "men wearing red polo shirts",
        "the gentleman in the red polo",
    ),
    "a man in a white shirt and black trousers": (
        "the guy wearing the white shirt and black trousers",
        "find a man with a white shirt and black pants",
        "the man in black trousers and a white shirt",
    ),
    "people with a backpack": (
        "anyone with the backpack, thanks",
        "everybody carrying backpacks",
        "someone with a rucksack",
    ),
    "women in black dresses": (
        "the lady in the black dress",
        "hi robot, go to a woman wearing a black dress",
        "a female in a black gown",
    ),
    "people wearing shorts": (
        "anyone in shorts",
        "the person who is wearing shorts please",
        "someone with short trousers",
    ),
    "the man in the lime green shirt": (
        "a guy in a lime green shirt",
        "men dressed in lime-green shirts",
        "the man in the bright green top",
    ),
}


def main() -> None:
    """Print each rewording's overlap with its sentence, over frames and ids."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds referring/")
    data = parser.parse_args().data
    [everyone] = read_annotations(data / "referring/everyone" / _SCENE)
    texts = [text for sentence, others in _REWORDINGS.items() for text in (sentence, *others)]
    annotations = [replace(everyone, description=text) for text in texts]
    given = {
        one.description: {(frame, key) for frame, people in found.items() for key in people}
        for one, _, found in tracked(annotations, data, "cpu", default_folder())
    }
    rows = [
        (
            text,
            read(text).reading,
            100 * len(given[text] & given[sentence]) / max(len(given[text] | given[sentence]), 1),
        )
        for sentence, others in _REWORDINGS.items()
        for text in others
    ]
    mean = "Mean (target 90)", "", fmean(row[2] for row in rows)
    print(tabulate([*rows, mean], ("rewording", "reading", "overlap %"), "github", ".0f"))


if __name__ == "__main__":
    main()
