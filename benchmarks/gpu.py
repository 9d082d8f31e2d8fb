"""The GPU path beside the paper's method, on one card, with no ROS, download or data.

The models have their true shapes and random weights, so the times are true and nothing is learnt
about accuracy. The LVLM gives three boxes for each image that it is shown: for a whole panorama,
and also for each tile. The weights take 27 GB in the temporary folder.
"""

import argparse
import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

import cv2
import numpy as np
import torch
from tabulate import tabulate

from benchmarks.random_lvlm import qwen_answer, save_lvlm
from benchmarks.random_perception import save_clip, save_detector, save_resnet, save_siglip
from benchmarks.timing import seconds
from ormot_ros.engine.jobs import GroundJob
from ormot_ros.engine.judge import Judge
from ormot_ros.engine.live import LiveEngine
from ormot_ros.engine.offline import OfflineEngine
from ormot_ros.frame import Floats, Frame, Image
from ormot_ros.geometry.ring import as_boxes
from ormot_ros.models.lvlm.loading import load_lvlm
from ormot_ros.result import Result
from ormot_ros.settings import Settings, profiles

Row: TypeAlias = tuple[str, str, str]

_SENTENCE = "the woman in a red coat"
_BOXES = ((200, 105, 310, 400), (620, 100, 735, 405), (1040, 110, 1150, 395))
_THOUSANDTHS = ((130, 220, 200, 830), (400, 210, 480, 840), (680, 230, 750, 820))
_CAMERA_HZ = 15
_FLOOD_HZ = 200
_WARM_UP_LIMIT_S = 600
_SMALL_CARD_BYTES = 8 * 10**9


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="check the benchmark itself on a CPU")
    tiny = parser.parse_args().tiny
    if not tiny and not torch.cuda.is_available():
        print("Skipped: there is no CUDA GPU. `--tiny` checks this benchmark on the CPU.")
        return
    with TemporaryDirectory() as folder:
        paper, gpu = _profiles(Path(folder), tiny)
        rows = [*_beside_paper(paper, gpu, tiny), *_own_lvlm(Path(folder), gpu, tiny)]
    print("Tiny models on the CPU: these times mean nothing." if tiny else _card(), end="\n\n")
    print(tabulate(rows, headers=("measure", "result", "target"), tablefmt="github"))


def _profiles(folder: Path, tiny: bool) -> tuple[Settings, Settings]:
    """Give the `paper` and `gpu` profiles, on the same LVLM."""
    device = "cpu" if tiny else "cuda"
    shape = "qwen2.5-vl" if tiny else "qwen2.5-vl-7b"
    shared = {
        "compute.device": device,
        "lvlm.model": save_lvlm(folder / "lvlm", shape, qwen_answer(*_BOXES), device=device),
    }
    tuned = {
        "detector.model": save_detector(folder / "detector", tiny=tiny),
        "appearance.model": save_siglip(folder / "siglip", tiny=tiny),
        "identity.model": save_resnet(folder / "resnet", tiny=tiny),
        "detector.rate_hz": 1000.0,
        # On a CPU, optimising would compile the detector and encoder, which a GPU never does.
        "compute.optimise": not tiny,
    }
    plain = {"appearance.model": save_clip(folder / "clip", tiny=tiny)}
    return profiles.load("paper", changes=shared | plain), profiles.load(
        "gpu", changes=shared | tuned
    )


def _beside_paper(paper: Settings, gpu: Settings, tiny: bool) -> list[Row]:
    repeats, span_s = (1, 1.0) if tiny else (5, 30.0)
    image = _panorama()
    plain_s = _grounding_s(paper, image, repeats)
    tuned_s = _grounding_s(paper.changed({"compute.optimise": True}), image, repeats)
    paper_hz = _offline_hz(paper, image, repeats)
    offline_hz = _offline_hz(gpu, image, 2 if tiny else repeats * _CAMERA_HZ)

    with _running(gpu, image) as (live, camera):
        live.configure(gpu.changed({"grounding.rate_hz": 100.0}))
        camera.play(_FLOOD_HZ, span_s / 3)
        live_hz = live.status().perception.rate_hz
        latency_ms = 1000 * np.percentile(camera.play(_CAMERA_HZ, span_s), 99)
        calls_hz = live.status().language.rate_hz

    return [
        ("Frames/s, `paper` profile with plain `generate`", f"{paper_hz:.2f}", ""),
        (
            "Frames/s through the detector, live, the LVLM never idle",
            f"{live_hz:.1f} ({live_hz / paper_hz:.1f}×)",
            "60×",
        ),
        (
            "The same offline, waiting for the LVLM",
            f"{offline_hz:.1f} ({offline_hz / paper_hz:.1f}×)",
            "",
        ),
        (
            "One grounding call, beside plain `generate`",
            f"{tuned_s:.2f} s against {plain_s:.2f} s ({plain_s / tuned_s:.1f}×)",
            "2×",
        ),
        ("Frame latency while the LVLM runs, 99%", f"{latency_ms:.1f} ms", "20 ms"),
        ("Load meanwhile", f"{camera.people} people, {calls_hz:.1f} LVLM calls/s", ""),
    ]


def _own_lvlm(folder: Path, gpu: Settings, tiny: bool) -> Iterator[Row]:
    """Time and weigh the `gpu` profile with the LVLM that it names."""
    shape = "qwen3-vl" if tiny else "qwen3-vl-4b"
    model = save_lvlm(folder / shape, shape, qwen_answer(*_THOUSANDTHS), device=gpu.compute.device)
    for four_bit, name in ((False, "half precision"), (True, "4 bits")):
        settings = gpu.changed({"lvlm.model": model, "lvlm.four_bit": four_bit})
        yield f"Qwen3-VL-4B in {name}: one call", f"{_judging_s(settings):.2f} s", ""
        if not tiny:
            yield "The live engine's GPU memory with it", _live_load(settings), ""
    if not tiny:
        for batch in (1, settings.lvlm.batch):
            load = _live_load(settings.changed({"lvlm.batch": batch}), _SMALL_CARD_BYTES)
            yield f"The same on an 8 GB card, with `lvlm.batch: {batch}`", load, "It runs"


def _judging_s(settings: Settings) -> float:
    """Time grounding three tiles and verifying the nominees, whose crops are never alike."""
    _free_memory()
    judge, image, random = Judge(settings), _panorama(), np.random.default_rng(0)
    crowd = as_boxes([(x, 100, x + 110, 400) for x in range(0, 3750, 125)])

    def call() -> Floats:
        boxes = crowd + random.uniform(-25, 25, crowd.shape)
        return judge([GroundJob(image, boxes, (_SENTENCE,))])[0].log_odds

    if not (call() > 0).any():
        sys.exit("The LVLM nominated nobody.")
    return seconds(call, 3)


def _live_load(settings: Settings, room_bytes: int | None = None) -> str:
    """Weigh both model processes, CUDA contexts and all. Nothing else may use the card."""
    _free_memory()
    excess = 0 if room_bytes is None else max(0, torch.cuda.mem_get_info()[0] - room_bytes)
    _ballast = torch.empty(excess, dtype=torch.uint8, device="cuda")
    free = torch.cuda.mem_get_info()[0]
    with _running(settings, _panorama()) as (live, camera):
        camera.play(_CAMERA_HZ, 6.0)
        taken = (free - torch.cuda.mem_get_info()[0]) / 2**30
        return f"{taken:.1f} GiB, {live.status().language.rate_hz:.1f} calls/s"


@contextmanager
def _running(settings: Settings, image: Image) -> Iterator[tuple[LiveEngine, "_Camera"]]:
    """Give a live engine whose LVLM has begun to answer."""
    _free_memory()
    with closing(LiveEngine(settings)) as live:
        live.describe(_SENTENCE)
        camera = _Camera(live, image)
        camera.play(_CAMERA_HZ, _WARM_UP_LIMIT_S, until=lambda: live.status().language.rate_hz > 0)
        yield live, camera


def _grounding_s(settings: Settings, image: Image, repeats: int) -> float:
    _free_memory()
    ground = partial(load_lvlm(settings).ground, [image], _SENTENCE)
    if len(ground()[0]) != len(_BOXES):
        sys.exit("The LVLM did not give the answer that it was steered to.")
    return seconds(ground, repeats)


def _offline_hz(settings: Settings, image: Image, frames: int) -> float:
    _free_memory()
    stream = (Frame(index, index / _CAMERA_HZ, image) for index in count())
    results = OfflineEngine(settings).run(stream, [_SENTENCE])
    # The models load on first use, and the LVLM is not asked before someone is tracked.
    if not any(next(results).people for _ in range(_CAMERA_HZ)):
        sys.exit("Nobody was tracked.")
    return frames / seconds(lambda: [next(results) for _ in range(frames)])


class _Camera:
    """Feeds the live engine as the node does."""

    def __init__(self, live: LiveEngine, image: Image) -> None:
        self._live, self._image = live, image
        self._indices = count()
        self.people = 0

    def play(self, rate_hz: float, span_s: float, until: Callable[[], bool] = bool) -> list[float]:
        """Give the time from when each frame was due to its answer."""
        latencies_s = []
        due_s = time.monotonic()
        end_s = due_s + span_s
        while due_s < end_s and not until():
            self.people = len(self._step(due_s).people)
            latencies_s.append(time.monotonic() - due_s)
            due_s = max(due_s + 1 / rate_hz, time.monotonic())
            self._live.poll()
            while time.monotonic() < due_s:
                time.sleep(0.001)
                self._live.poll()
        return latencies_s

    def _step(self, stamp_s: float) -> Result:
        status = self._live.status()
        if trouble := status.failure or status.perception.detail or status.language.detail:
            sys.exit(trouble)
        return self._live.step(Frame(next(self._indices), stamp_s, self._image))


def _panorama() -> Image:
    """Give blotches, which optical flow can hold on to."""
    blotches = np.random.default_rng(0).integers(0, 256, (60, 470, 3), np.uint8)
    return np.asarray(cv2.resize(blotches, (3760, 480), interpolation=cv2.INTER_CUBIC))


def _free_memory() -> None:
    gc.collect()
    torch.cuda.empty_cache()


def _card() -> str:
    return f"{torch.cuda.get_device_name()}, torch {torch.__version__}"


if __name__ == "__main__":
    main()
