"""Following, with the thresholds for giving an id back chosen on the other scene alone."""

import argparse
import tempfile
from itertools import permutations, product
from pathlib import Path
from unittest import mock

from tabulate import tabulate
from tqdm import tqdm

from benchmarks.following import Shares, on_mall, on_pets09, shares
from ormot_ros.identity import registry

_CANDIDATES = (1.2, 2.2, 3.2), (2.0, 4.0, 8.0)
_SCENES = {"pets09": on_pets09, "mall": on_mall}
_COST_OF_A_STRANGER = 10


def _merit(result: Shares) -> float:
    return result.held - _COST_OF_A_STRANGER * result.wrong


def main() -> None:
    """Print every candidate's scores, and each scene's with the other's choice."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds referring/ and following/")
    parser.add_argument("--cache", help="as for ormot track")
    arguments = parser.parse_args()
    results: dict[tuple[float, ...], dict[str, Shares]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for values in tqdm(list(product(*_CANDIDATES))):
            with mock.patch.multiple(registry, _SURE=values[0], _ENOUGH_S=values[1]):
                results[values] = {
                    name: shares(run(arguments.data, arguments.cache or folder))
                    for name, run in _SCENES.items()
                }

    rows = [(name, "", *values, *one[name]) for name in _SCENES for values, one in results.items()]
    for name, other in permutations(_SCENES):
        # Of equals, the most cautious.
        _, best = max((_merit(one[other]), values) for values, one in results.items())
        rows.append((name, other, *best, *results[best][name]))
    headers = "footage", "chosen on", "sure", "enough s", "held %", "with ignored", "wrong %"
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
