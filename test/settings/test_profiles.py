import pytest

from ormot_ros.errors import OrmotError
from ormot_ros.settings import Settings, hardware, profiles

ROBOT = """\
/**:
  ros__parameters:
    description: the woman in a café
    use_sim_time: true
    max_referred: 1
    camera:
      height_m: 1.4
      frame_id: caméra
"""
EXPECTED = Settings().changed(
    {"max_referred": 1, "camera.height_m": 1.4, "camera.frame_id": "caméra"}
)


def file_of(folder, content, name="my robot.yaml"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return str(folder / name)


def test_the_defaults_are_the_cpu_profile():
    assert profiles.load("cpu") == Settings()


@pytest.mark.parametrize("name", ["gpu", "paper", "baseline", "jrdb"])
def test_every_shipped_file_loads_and_changes_something(name):
    assert profiles.load(name) != Settings()


@pytest.mark.parametrize(
    "content",
    [
        ROBOT,
        ROBOT.replace("\n", "\r\n").encode("utf-8-sig"),
        ROBOT.encode("utf-16"),
        ROBOT.replace("1.4", "14e-1"),
        ROBOT.replace("/**", "ormot"),
        ROBOT.replace("/**", "/robot/ormot"),
        ROBOT.replace("    camera:\n", "").replace("      ", "    camera."),
        ROBOT + "planner:\n  ros__parameters:\n    max_referred: 9\n    speed: 2\n",
    ],
    ids=["plain", "windows", "utf-16", "exponent", "named", "namespace", "dotted", "two nodes"],
)
def test_a_parameter_file_is_read_however_it_was_saved(tmp_path, content):
    path = file_of(tmp_path, content)
    assert profiles.load(path) == EXPECTED
    assert profiles.load("cpu", files=[path]) == EXPECTED


def test_files_go_over_the_profile_and_changes_over_files(tmp_path):
    later = file_of(tmp_path, ROBOT.replace("1.4", "2").replace("caméra", "top"), "later.yaml")
    settings = profiles.load(
        "jrdb", files=[file_of(tmp_path, ROBOT), later], changes={"camera.frame_id": "mast"}
    )
    assert (settings.camera.height_m, settings.camera.frame_id) == (2, "mast")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ROBOT.replace("height_m", "hieght_m"), "did you mean camera.height_m"),
        (ROBOT.replace("1.4", "1,4"), "camera.height_m must be a number"),
        (ROBOT.replace("    max", "\tmax"), "line 5"),
        (ROBOT + "    camera:\n      projection: flat\n", "duplicate key"),
        (ROBOT.replace("caméra", "2020-13-45"), "month"),
        (ROBOT.replace("/**", "/front/ormot") + ROBOT.replace("/**", "/rear/ormot"), "node"),
        ("max_referred: 1\n", "ros__parameters"),
        ("", "ros__parameters"),
    ],
)
def test_a_mistake_gets_one_line_with_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(OrmotError, match=rf"^.*my robot\.yaml: .*{cause}.*$"):
        profiles.load("cpu", files=[file_of(tmp_path, content)])


def test_an_unknown_profile_lists_the_known():
    with pytest.raises(OrmotError, match=r"fast is neither .*cpu"):
        profiles.load("fast")


def test_a_file_may_name_the_profile_that_it_builds_on(tmp_path):
    path = file_of(tmp_path, ROBOT + "    profile: paper\n")
    expected = profiles.load("paper", files=[file_of(tmp_path, ROBOT, "plain.yaml")])
    assert profiles.load(path) == profiles.load(files=[path]) == expected != EXPECTED


@pytest.mark.parametrize(("free_gib", "profile"), [(0, "cpu"), (11.7, "cpu"), (15.5, "gpu")])
def test_auto_takes_the_gpu_profile_only_where_it_fits(monkeypatch, free_gib, profile):
    monkeypatch.setattr(
        hardware, "probe_gpu", lambda: hardware.Gpu(int(free_gib * 2**30), "a card")
    )
    assert profiles.load("auto") == profiles.load(profile)
