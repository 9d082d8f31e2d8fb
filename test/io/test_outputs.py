import json
import resource
import shutil
from contextlib import ExitStack
from dataclasses import replace

import av
import numpy as np
import pytest

from ormot_ros.errors import OrmotError
from ormot_ros.io.atomic import replacing, write_text
from ormot_ros.io.drawing import draw
from ormot_ros.io.lettering import plate
from ormot_ros.io.outputs import RunFolder
from ormot_ros.io.sources import open_source
from ormot_ros.io.tracks import TrackBox, mot_name, read_jsonl, read_mot, rows
from ormot_ros.io.video import VideoWriter
from ormot_ros.result import Answer, Location, Person, Result, Setup, State

IMAGE = np.zeros((200, 600, 3), np.uint8)
ON_SEAM = Person(3, (580.0, 50.0, 640.0, 150.0), Location(0, 0))
OTHER = Person(4, (300.0, 50.0, 340.0, 150.0), Location(0, 0))
ODD_SENTENCES = [
    "",
    "../../etc/x",
    "a\nb\0c",
    '"{x}": <|im_end|>',
    "红衣女人" * 120,
    "\udcff",
    "A",
    "a",
]


def result(index=0, description="the red coat", person=ON_SEAM):
    answer = Answer(description, 0, State.TRACKING, (person,), {3: 0.93, 4: 0.1})
    return Result(index, index / 15, (person, OTHER), (answer,))


def run(folder, count, error=None):
    with RunFolder(folder, video_rate_hz=15) as outputs:
        for index in range(count):
            outputs.write(IMAGE, result(index))
        if error:
            raise error


def lengths(folder):
    return {
        len(list(read_jsonl(folder / "tracks.jsonl"))),
        len(read_mot(folder / mot_name("the red coat"))),
        len(list(open_source(folder / "tracks.mp4").frames())),
    }


def test_the_two_formats():
    (row,) = rows(result())
    assert json.loads(row.json()) == {
        "frame": 0,
        "stamp": 0.0,
        "description": "the red coat",
        "tracks": [{"id": 3, "bbox": [580, 50, 640, 150], "score": 0.93, "bearing_rad": 0}],
        "state": "tracking",
    }
    assert row.mot() == "1,3,580.00,50.00,60.00,100.00,0.9300,-1,-1,-1\n"


def test_rounding_keeps_a_box_inside_the_width():
    (row,) = rows(result(person=Person(3, (599.999, 0, 640, 9), Location(0, 0))))
    assert row.tracks[0].bbox[0] == 599.99


def test_any_sentence_gets_its_own_file_and_comes_back_as_it_was(tmp_path):
    with RunFolder(tmp_path, video_rate_hz=15) as outputs:
        for sentence in ODD_SENTENCES:
            outputs.write(IMAGE, result(0, sentence))
    expected = [rows(result(0, sentence))[0] for sentence in ODD_SENTENCES]
    assert list(read_jsonl(tmp_path / "tracks.jsonl")) == expected
    assert len({file.name.lower() for file in tmp_path.glob("*.txt")}) == len(ODD_SENTENCES)


def test_other_trackers_text_is_read(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"\xef\xbb\xbf1, 7, 10, 20, 5, 6, 0.5, -1\r\n\r\n2.0 7 10 20 5 6\r\n")
    box = (10, 20, 15, 26)
    assert read_mot(path) == {0: [TrackBox(7, box, 0.5)], 1: [TrackBox(7, box, 1.0)]}


@pytest.mark.parametrize(
    "line", ["frame,id,x,y,w,h", "1,2,3", "1,2,,4,5,6,1", "1,2,nan,4,5,6", "1.5,2,3,4,5,6"]
)
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "a.txt").write_text(f"1,2,3,4,5,6\n{line}\n")
    with pytest.raises(OrmotError, match=r"a\.txt, line 2"):
        read_mot(tmp_path / "a.txt")


def test_a_finished_run_sets_the_earlier_one_aside_whole(tmp_path, caplog):
    (tmp_path / "notes-20270104.txt").touch()
    run(tmp_path, 5)
    with RunFolder(tmp_path, video_rate_hz=None) as outputs:
        outputs.write(IMAGE, result(0, "another"))
    [earlier] = tmp_path.glob("earlier-*")
    assert lengths(earlier) == {5}
    assert str(earlier) in caplog.text
    kept = {file.name for file in tmp_path.iterdir() if file != earlier}
    assert kept == {"tracks.jsonl", mot_name("another"), "notes-20270104.txt"}


def test_a_full_disk_leaves_whole_frames_and_says_where(tmp_path, caplog):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OrmotError, match="cannot write to"), ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_FSIZE, before)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, before[1]))
        with RunFolder(tmp_path, video_rate_hz=None) as outputs:
            for index in range(50):
                outputs.write(IMAGE, result(index))
    count = len(list(read_jsonl(tmp_path / "tracks.jsonl")))
    assert count == len(read_mot(tmp_path / mot_name("the red coat"))) == 5
    assert f"the first 5 frames are in {tmp_path}" in caplog.text


@pytest.mark.parametrize("error", [KeyboardInterrupt, OrmotError])
def test_a_run_that_ends_early_keeps_its_frames_and_the_earlier_result(tmp_path, error):
    for count in (4, 0, 2):
        with pytest.raises(error):
            run(tmp_path, count, error)
        assert lengths(tmp_path) == {4}
    (unfinished,) = tmp_path.glob("unfinished-*")
    assert lengths(unfinished) == {2}


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(OrmotError, match="cannot write to the folder"):
        run(tmp_path / "out", 1)


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "new" / "a.txt"
    write_text(path, "old")
    with pytest.raises(ZeroDivisionError), replacing(path) as temporary:
        temporary.write_text("half")
        raise ZeroDivisionError
    with pytest.raises(ZeroDivisionError), VideoWriter(path, 15) as video:
        video.write(IMAGE)
        raise ZeroDivisionError
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_a_video_suits_browsers_at_odd_and_changing_sizes(tmp_path):
    path = tmp_path / "a.mp4"
    with VideoWriter(path, 7.5) as video:
        for size in [(33, 65), (33, 65), (100, 20)]:
            video.write(np.full((*size, 3), (40, 120, 220), np.uint8))
    with av.open(str(path)) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    frames = list(open_source(path).frames())
    assert [frame.stamp_s * 7.5 for frame in frames] == pytest.approx([0, 1, 2])
    assert frames[2].image.mean(axis=(0, 1)) == pytest.approx([40, 120, 220], abs=4)


def test_a_box_on_the_seam_is_drawn_at_both_edges_and_open_between():
    drawn = draw(IMAGE, result())
    lit = drawn[100].any(axis=1)
    assert lit[[40, 580]].all()
    assert not lit[[0, 599]].any()
    assert lit[570:590].sum() > lit[290:310].sum() == 1
    assert not IMAGE.any()
    assert not draw(IMAGE, replace(result(), setup=Setup(wraps=False)))[100, :100].any()


@pytest.mark.parametrize("max_width", [300, 150, 2])
def test_boxes_shrink_with_the_picture(max_width):
    drawn = draw(IMAGE, result(), max_width=max_width)
    assert drawn.shape[1] == max_width
    assert drawn[len(drawn) // 2, max_width // 2].any()


def test_a_long_line_is_shortened_to_fit():
    assert 150 < plate("a long sentence " * 30, 14, (255, 255, 255), (0, 0, 0), 200).shape[1] <= 200


@pytest.mark.skipif(not shutil.which("fc-match"), reason="fontconfig is not installed")
def test_other_scripts_are_drawn_as_letters_rather_than_boxes():
    first, second = (plate(text, 20, (255, 255, 255), (0, 0, 0), 200) for text in ("жена", "мужи"))
    assert not np.array_equal(first, second)
