"""`--follow`, `--follow-box` and `--everyone`, on painted people."""

import json

import pytest
from support.annotated import write_images
from support.painted import Block, paint

from ormot_ros.cli import main

pytestmark = pytest.mark.usefixtures("painted_models")
RED, BLUE = Block(200, "red"), Block(600, "blue")
BOX = ",".join(map(str, (3, *BLUE.box)))


@pytest.fixture
def track(tmp_path):
    shown = [[RED, BLUE]] * 15 + [[BLUE]] * 5 + [[BLUE, Block(800, "red")]] * 20
    write_images(tmp_path / "room", dict(enumerate(paint(*people) for people in shown)))
    words = ["track", str(tmp_path / "room"), "--rate=10", "--profile=cpu", f"--out={tmp_path}"]
    return lambda *options: main([*words, *options])


def test_the_options_mix_and_each_names_its_rows(track, tmp_path):
    red = "someone in a red coat"
    assert track("--follow", red, "-d", "all people", "--follow-box", BOX, "--everyone") == 0
    rows = list(map(json.loads, (tmp_path / "tracks.jsonl").read_text().splitlines()))
    assert [row["description"] for row in rows[:3]] == [red, "all people", BOX]
    followed, _, boxed = (rows[start::3] for start in range(3))
    assert [followed[n]["state"] for n in (14, 19, 39)] == ["tracking", "lost", "tracking"]
    assert {track["id"] for row in followed for track in row["tracks"]} == {1}
    assert followed[0]["tracks"][0]["conditions"] == {"locked": 1}
    assert [one["id"] for one in followed[0]["others"]] == [2]
    assert [[one["id"] for one in row["tracks"]] for row in boxed] == [[]] * 3 + [[2]] * 37


@pytest.mark.parametrize("box", ["1,2,3", "x,1,2,3,4", "0,9,9,1,1", "0,1,2,nan,4"])
def test_a_bad_box_is_refused(track, box, capsys):
    with pytest.raises(SystemExit):
        track("--follow-box", box)
    assert "x1" in capsys.readouterr().err.splitlines()[-1].lower()


@pytest.mark.parametrize(
    ("options", "cause"),
    [((), "say whom"), (("-d", "a man", "--follow", "a man"), "both"), (("-d", "him"), "no one")],
)
def test_an_impossible_request_gets_one_line(track, options, cause, capsys):
    assert track(*options) == 1
    assert cause in capsys.readouterr().err
