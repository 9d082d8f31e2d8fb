"""Parameters, and the description, which is a service too."""

import time
from itertools import repeat

import pytest
from ormot_ros.srv import SetDescription
from rcl_interfaces.srv import DescribeParameters
from support.ros_rig import get_parameter, picture, rig, set_parameter

from benchmarks.probe import raw, stamp_ns, until
from ormot_ros.errors import OrmotError
from ormot_ros.language.reader import read
from ormot_ros.settings import DECLARATIONS


@pytest.fixture(scope="module")
def node():
    with rig() as running:
        yield running


def parameter_file(path, text):
    path.write_text(f"/**:\n  ros__parameters:\n    {text}\n")
    return str(path)


def test_every_setting_is_a_parameter_with_its_help_and_range(node):
    reply = node.probe.call("describe_parameters", DescribeParameters, names=list(DECLARATIONS))
    for descriptor, declaration in zip(reply.descriptors, DECLARATIONS.values(), strict=True):
        spans = [*descriptor.floating_point_range, *descriptor.integer_range]
        assert descriptor.description == declaration.help
        assert next(((s.from_value, s.to_value) for s in spans), None) == declaration.within


def test_the_profile_gives_what_the_user_does_not(tmp_path):
    profile = parameter_file(tmp_path / "a.yaml", "{max_referred: 2, camera: {height_m: 1.5}}")
    mine = parameter_file(tmp_path / "b.yaml", "camera: {height_m: 3}")
    with rig("--params-file", mine, profile=profile) as node:
        assert (node.engine.settings.max_referred, node.engine.settings.camera.height_m) == (2, 3)
        assert get_parameter(node.probe, "max_referred") == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("grounding: {rate: 2.0}", "did you mean grounding.rate_hz"),
        ("max_referred: -1", "max_referred must be from"),
        ("camera: {projection: round}", "camera.projection must be one of"),
        ("description: 12", "description must be text"),
        ("description: " + "very " * 200, "shorten it"),
    ],
    ids=["key", "range", "choice", "type", "length"],
)
def test_a_bad_parameter_file_is_refused_by_name(tmp_path, text, cause):
    file = parameter_file(tmp_path / "bad.yaml", text)
    with pytest.raises(OrmotError, match=cause), rig("--params-file", file):
        pass


def test_a_live_setting_reaches_the_engine_and_takes_a_whole_number(node):
    assert set_parameter(node.probe, "grounding.rate_hz", 3).successful
    assert node.engine.settings.grounding.rate_hz == 3.0
    assert get_parameter(node.probe, "grounding.rate_hz") == 3.0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("grounding.rate_hz", -1.0),
        ("grounding.rate_hz", float("nan")),
        ("grounding.rate_hz", "fast"),
        ("grounding.rate_hz", None),
        ("grounding.rate", 1.0),
        ("detector.model", "another"),
        ("profile", "gpu"),
    ],
)
def test_a_bad_change_is_refused_by_name_and_changes_nothing(node, name, value):
    before = node.engine.settings
    result = set_parameter(node.probe, name, value)
    assert not result.successful
    assert name in result.reason
    assert node.engine.settings == before


@pytest.mark.parametrize(
    "text", ["the MAN in red", "穿红衣服的人", "a \"quoted\": {x}\n%s 'y'", "<|im_end|><image>", ""]
)
def test_the_service_sets_the_parameter_and_text_stays_text(node, text):
    reply = node.probe.describe(text)
    assert (reply.success, reply.message) == (True, read(text).reading)
    assert get_parameter(node.probe, "description") == text
    assert node.probe.people.wait(lambda m: m.revision == reply.revision).description == text


def test_the_parameter_sets_the_sentence(node):
    assert set_parameter(node.probe, "description", "the cyclist").successful
    assert node.engine.sentence.description == "the cyclist"


def test_a_sentence_past_the_limit_leaves_the_old_one_in_force(node):
    old = node.probe.describe("the runner")
    reply = node.probe.describe("very " * 100_000)
    assert (reply.success, reply.revision) == (False, old.revision)
    assert "shorten" in reply.message
    assert get_parameter(node.probe, "description") == "the runner"
    assert node.engine.sentence.description == "the runner"


def test_no_frame_after_the_reply_is_answered_for_the_old_sentence(node):
    with node.probe.camera() as camera, camera.playing(repeat(raw(picture())), 60):
        for number in range(5):
            reply = node.probe.describe(f"the person with {number} bags")
            replied_ns = time.time_ns()
            first = node.probe.people.wait(lambda m, ns=replied_ns: stamp_ns(m) > ns)
            assert first.revision == reply.revision


def test_in_a_flood_of_calls_the_newest_wins(node):
    client = node.probe.client("set_description", SetDescription)
    with node.probe.camera() as camera, camera.playing(repeat(raw(picture())), 15):
        requests = (
            SetDescription.Request(description=f"the person with {n} bags") for n in range(300)
        )
        calls = [client.call_async(request) for request in requests]
        until(calls[-1].done)
        assert node.probe.people.wait(lambda m: m.description == "the person with 299 bags").people
        assert node.engine.sentence.revision == calls[-1].result().revision
