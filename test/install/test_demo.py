import subprocess
import sys

import av
from support.installs import ROOT, run, write_bag

DEMO = (sys.executable, "-m", "examples.demo")


def test_the_demo_prints_who_is_tracked_and_leaves_a_video(tmp_path):
    bag, video = write_bag(tmp_path / "street.bag", seconds=10), tmp_path / "out/demo.mp4"
    printed = run(*DEMO, "--input", bag, "--output", video, cwd=ROOT)
    assert '"all people" is read as' in printed
    assert "tracking #" in printed
    with av.open(video) as recording:
        assert sum(1 for _ in recording.decode(video=0)) > 25


def test_a_missing_input_is_named_in_one_line(tmp_path):
    command = [*DEMO, "--input", tmp_path / "nowhere.bag"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "nowhere.bag" in line
