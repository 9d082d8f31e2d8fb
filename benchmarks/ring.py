"""`ormot track` on a crowded ring: beside an earlier release, and with `--cache`."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from tabulate import tabulate

from benchmarks.panorama import FRAMES, SENTENCES, write_ring
from benchmarks.samples import PANORAMA, RATE_HZ
from benchmarks.timing import ormot
from ormot_ros.evaluation.annotations import Annotation
from ormot_ros.evaluation.metrics import pool, score_annotation
from ormot_ros.io.tracks import JSONL_NAME, read_jsonl

_RELEASE = "35e7282"


class Ring:
    """The video and its labels, in a folder."""

    def __init__(self, data: Path, folder: Path) -> None:
        self.folder, self.video = folder, folder / "ring.mp4"
        self.labels = write_ring(data, self.video)

    def track(
        self, sentence: str, options: Sequence[object] = (), checkout: Path | None = None
    ) -> tuple[float, float]:
        """Give a whole command's seconds, and its HOTA."""
        out = Path(tempfile.mkdtemp(dir=self.folder))
        words = "track", self.video, "-d", sentence, "--profile", "cpu", "--out", out, *options
        return ormot(*words, checkout=checkout).seconds, _hota(self.labels[sentence], out)


def _hota(labels: Annotation, out: Path) -> float:
    found = {row.frame: {t.id: t.bbox for t in row.tracks} for row in read_jsonl(out / JSONL_NAME)}
    return pool([score_annotation(labels, found, PANORAMA, range(FRAMES))])["HOTA"]


def _rows(ring: Ring, sentences: Sequence[str], release: str) -> Iterator[Sequence[object]]:
    earlier = ring.folder / "release"
    earlier.mkdir()
    archive = subprocess.run(["git", "archive", release], capture_output=True, check=True).stdout
    subprocess.run(["tar", "x", "-C", earlier], input=archive, check=True)
    for checkout in (earlier, None):
        ormot("download", "--profile", "cpu", checkout=checkout)

    runs = {
        release: [ring.track(each, checkout=earlier) for each in sentences],
        "This code": list(map(ring.track, sentences)),
    }
    for name, sentence in zip(("first", "second"), SENTENCES, strict=False):
        runs[f"--cache, the {name} sentence"] = [
            ring.track(sentence, ("--cache", ring.folder / "cache"))
        ]
    their_s = fmean(seconds for seconds, _ in runs[release])
    for name, results in runs.items():
        seconds, hota = map(fmean, zip(*results, strict=True))
        yield name, seconds, their_s / seconds, FRAMES / RATE_HZ / seconds, hota


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds referring/")
    parser.add_argument("--release", default=_RELEASE, help="the commit to compare with")
    parser.add_argument("--sentences", type=int, choices=range(1, 6), default=len(SENTENCES))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ring = Ring(arguments.data, Path(folder))
        rows = list(_rows(ring, SENTENCES[: arguments.sentences], arguments.release))
    headers = "run", "seconds", "times the release's speed", "times real time", "mean HOTA"
    print(tabulate(rows, headers, "github", ".1f"))


if __name__ == "__main__":
    main()
