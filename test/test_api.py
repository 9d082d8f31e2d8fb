"""`from ormot_ros import Tracker`."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support.annotated import write_images
from support.footage import pedestrian_frames

from ormot_ros import OrmotError, Tracker
from ormot_ros.engine.offline import OfflineEngine
from ormot_ros.frame import Frame
from ormot_ros.settings import Settings

IMAGE = np.zeros((40, 80, 3), np.uint8)


def test_importing_it_costs_nothing():
    code = "import sys; from ormot_ros import Tracker; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "ormot_ros.api" in imported
    assert not imported & {"numpy", "cv2", "scipy", "torch", "rclpy"}


def test_the_pages_example_finds_the_woman_with_real_models(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8")
    write_images(tmp_path, dict(enumerate(pedestrian_frames(444, 451))))
    monkeypatch.setattr(sys, "argv", ["example", str(tmp_path)])
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], {})
    lines = capsys.readouterr().out.splitlines()
    assert len({line.split()[0] for line in lines}) == 1
    x1, y1, x2, y2 = ast.literal_eval(re.search(r"\(.*\)", lines[-1])[0])
    assert x1 < 575 < x2
    assert y1 < 292 < y2
    assert float(lines[-1].split()[-1]) > 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"image": IMAGE[..., 0]}, r"\(height, width, 3\), in BGR order, not uint8 of shape"),
        ({"image": IMAGE.transpose(2, 0, 1)}, r"of shape \(3, 40, 80\)"),
        ({"image": IMAGE / 255}, "not float64"),
        ({"image": None}, "not NoneType"),
        ({"image": IMAGE[:0]}, "empty"),
        ({"stamp_s": "now"}, "number of seconds"),
        ({"stamp_s": float("nan")}, "finite"),
        ({"pose": (1, 2)}, "x_m, y_m, yaw_rad"),
    ],
)
def test_a_wrong_frame_is_told_what_is_wanted(arguments, cause):
    with pytest.raises(OrmotError, match=cause):
        Tracker("a man", profile="cpu").update(**{"image": IMAGE, "stamp_s": 0.0} | arguments)


@pytest.mark.parametrize("description", [None, 3, [], ["a man", 3], b"a man", "very " * 999])
def test_a_refused_description_leaves_the_old_one(description):
    tracker = Tracker(["people walking", "all people"], profile="cpu")
    with pytest.raises(OrmotError, match="sentence"):
        tracker.describe(description)
    assert tracker.readings == ["walking", "everyone"]


def test_a_misspelt_setting_is_refused_by_name():
    with pytest.raises(OrmotError, match="did you mean max_referred"):
        Tracker("a man", settings={"max_refered": 1})


@pytest.mark.usefixtures("painted_models")
def test_sentences_come_and_go_and_a_string_is_one_sentence():
    tracker = Tracker(["people walking", "all people"], profile="cpu")
    assert len(tracker.update(IMAGE, 0).answers) == 2
    tracker.describe("people on the left")
    result = tracker.update(IMAGE[..., ::-1], 0.1)
    assert [answer.description for answer in result.answers] == ["people on the left"]
    assert (result.index, result.state, result.referred) == (1, "no match", ())
    with pytest.raises(OrmotError, match="again"):
        tracker.update(IMAGE, 0.1)
    [result] = OfflineEngine(Settings()).run([Frame(0, 0.0, IMAGE)], "all people")
    assert len(result.answers) == 1
