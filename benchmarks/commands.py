"""Times every other command and output, on a small and a large input."""

import argparse
import json
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import TypeAlias

from tabulate import tabulate

from benchmarks.samples import (
    LARGEST,
    PANORAMA,
    RATE_HZ,
    crowd,
    footage,
    jpeg,
    write_bag,
    write_dataset,
)
from benchmarks.timing import ormot, seconds
from examples.loopback import keep_dds_private
from ormot_ros.io.drawing import draw
from ormot_ros.io.images import decode
from ormot_ros.io.outputs import RunFolder
from ormot_ros.io.records import Encoded
from ormot_ros.io.sources import open_source
from ormot_ros.models.lvlm.loading import load_lvlm
from ormot_ros.result import Answer, Location, Person, Result, State
from ormot_ros.settings import Settings

Timings: TypeAlias = Iterator[tuple[str, str, str]]
"""What was timed, on which input, and the result."""


def pictures(folder: Path, large: bool) -> Timings:
    """Time the work on one frame: decoding, the debug image, and what `ormot track` writes."""
    ring, count = (LARGEST, 300) if large else (PANORAMA, 30)
    image, size = next(footage(1, ring)), f"{ring.width}x{ring.height}, {count} people"
    boxes = next(crowd(count, 1, ring)).tolist()
    people = tuple(Person(number, tuple(box), Location(0, 0)) for number, box in enumerate(boxes))
    beliefs = {person.id: 0.9 for person in people}
    answers = (Answer("people in a dark coat", 0, State.TRACKING, people[::3], beliefs),)
    encoded, width = Encoded("jpeg", jpeg(image)), Settings().node.debug_width

    result = Result(0, 0.0, people, answers)

    def write(video_rate_hz: float | None) -> None:
        with RunFolder(folder, video_rate_hz=video_rate_hz) as outputs:
            for index in range(10):
                outputs.write(image, Result(index, index / RATE_HZ, people, answers))

    for name, time_s in {
        "decoding a JPEG": seconds(lambda: decode(encoded), 5),
        "the debug image": seconds(lambda: jpeg(draw(image, result, max_width=width)), 5),
        "writing tracks": seconds(lambda: write(None)) / 10,
        "writing tracks and video": seconds(lambda: write(RATE_HZ)) / 10,
    }.items():
        yield name, size, f"{1000 * time_s:.1f} ms a frame"


def bags(folder: Path, large: bool) -> Timings:
    """Time reading a bag, and replaying it as fast as it goes."""
    count = 1000 if large else 30
    bag = write_bag(folder / "walk.bag", [jpeg(next(footage(1, PANORAMA)))] * count)
    size = f"{count} panoramas"
    reading_s = seconds(lambda: sum(1 for _ in open_source(bag).records()))
    yield "reading a bag, undecoded", size, f"{reading_s:.2f} s"
    yield (
        "ormot replay --speed 1000, nobody listening",
        size,
        str(ormot("replay", bag, "--speed", 1000)),
    )


def scoring(folder: Path, large: bool) -> Timings:
    """Time `eval` and `stats` on their own work. The accuracy benchmark runs `eval` with models."""
    sentences, frames, people = (10, 1000, 20) if large else (2, 100, 5)
    write_dataset(folder, sentences=sentences, frames=frames, people=people)
    size = f"{sentences} sentences, {frames} frames, {people} people"
    inputs = (folder / "annotations", "--scenes", folder / "scenes")
    yield "ormot eval --tracks", size, str(ormot("eval", *inputs, "--tracks", folder / "tracks"))
    yield "ormot stats --plots", size, str(ormot("stats", *inputs, "--plots", folder / "plots.png"))


def annotating(folder: Path, large: bool) -> Timings:
    """Time `annotate` with the real LVLM, which describes one person of the scene."""
    frames, people = (500, 20) if large else (50, 2)
    write_dataset(folder, sentences=1, frames=frames, people=people)
    inputs = (folder / "annotations/walk/0.json", "--scenes", folder / "scenes")
    options = ("--people", 0, "--views", 1, "--no-review", "--profile", "cpu")
    cost = ormot("annotate", *inputs, "--out", folder / "out", *options)
    yield "ormot annotate, one person", f"{frames} frames, {people} people", str(cost)


def serving(_: Path, large: bool) -> Timings:
    """Time the robot's side of an off-board LVLM, against a server that answers at once."""
    crops, tiles = (64, 12) if large else (4, 2)
    image = next(footage(1))
    with _instant_server() as url:
        lvlm = load_lvlm(Settings().changed({"lvlm.server": url, "lvlm.model": "Qwen3-VL"}))
        verify_s = seconds(lambda: lvlm.verify([image[:300, :150]] * crops, ["Red?"]), 3)
        ground_s = seconds(lambda: lvlm.ground([image] * tiles, "a red coat"), 3)
    yield "off-board verify, client only", f"{crops} crops", f"{1000 * verify_s:.0f} ms"
    yield "off-board ground, client only", f"{tiles} tiles", f"{1000 * ground_s:.0f} ms"


class _Answering(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        choice = {
            "message": {"content": '[{"bbox_2d": [100, 100, 200, 500]}]'},
            "logprobs": {"content": [{"top_logprobs": [{"token": "Yes", "logprob": -0.1}]}]},
        }
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [choice]}).encode())

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    # With the default of 5, a batch would lose connections and wait a second to try again.
    request_queue_size = 256


@contextmanager
def _instant_server() -> Iterator[str]:
    with _Server(("127.0.0.1", 0), _Answering) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


SECTIONS: dict[str, Callable[[Path, bool], Timings]] = {
    section.__name__: section for section in (pictures, bags, scoring, annotating, serving)
}


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--small", action="store_true", help="leave the large inputs out")
    arguments = parser.parse_args()
    keep_dds_private()
    rows: dict[str, list[str]] = {}
    for name in arguments.only:
        for large in (False,) if arguments.small else (False, True):
            with tempfile.TemporaryDirectory() as folder:
                for measure, *cells in SECTIONS[name](Path(folder), large):
                    rows.setdefault(measure, [measure]).extend(cells)
    headers = ("Measure", "Small input", "Result", "Large input", "Result")
    print(tabulate(list(rows.values()), headers, tablefmt="github"))


if __name__ == "__main__":
    main()
