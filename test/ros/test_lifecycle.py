"""The managed node's states."""

from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from rcl_interfaces.srv import SetParametersAtomically
from rclpy.parameter import Parameter
from support.ros_rig import picture, rig, set_parameter

from benchmarks.probe import raw, until

FRAME = raw(picture())


def change(probe, **transition):
    return probe.call("change_state", ChangeState, transition=Transition(**transition)).success


def state(probe):
    return probe.call("get_state", GetState).current_state.label


def test_a_manager_takes_the_node_through_its_states():
    with rig(node__autostart=False) as node, node.probe.camera() as camera:
        probe = node.probe
        assert (state(probe), node.engines) == ("unconfigured", [])
        assert probe.describe("the walker").success
        assert change(probe, label="configure")
        assert node.engine.sentence.description == "the walker"
        assert change(probe, label="activate")
        assert node.answer(camera, FRAME).detections

        assert change(probe, label="deactivate")
        until(lambda: not probe.tracks.messages()[-1].detections)
        until(lambda: not camera.publisher.get_subscription_count())
        assert not node.engine.closed
        assert change(probe, label="cleanup")
        assert node.engine.closed

        assert set_parameter(probe, "detector.tile_px", 600).successful
        assert change(probe, label="configure")
        assert change(probe, label="activate")
        assert node.engine.settings.detector.tile_px == 600
        assert node.answer(camera, FRAME).detections
        assert change(probe, label="shutdown")
        assert (state(probe), node.engine.closed) == ("finalized", True)


def test_no_client_can_choose_where_images_go_or_which_models_load():
    wishes = {
        "lvlm.server": "http://127.0.0.1:9/v1",
        "lvlm.model": "another",
        "detector.model": "lvlm",
        "appearance.model": "another",
        "identity.model": "another",
        "appearance.encoder": "lvlm",
        "grounding.mode": "ground",
    }
    with rig() as node:
        probe, before = node.probe, node.engine.settings
        assert change(probe, label="deactivate")
        assert change(probe, label="cleanup")
        for name, value in wishes.items():
            assert f"{name} is fixed at start" in set_parameter(probe, name, value).reason
            assert set_parameter(probe, name, before.values()[name]).successful
        together = [Parameter(n, value=v).to_parameter_msg() for n, v in wishes.items()]
        reply = probe.call(
            "set_parameters_atomically", SetParametersAtomically, parameters=together
        )
        assert not reply.result.successful
        assert change(probe, label="configure")
        assert (len(node.engines), node.engine.settings) == (2, before)


def test_it_is_active_by_itself_and_refuses_an_impossible_transition():
    with rig() as node:
        assert not change(node.probe, id=Transition.TRANSITION_CONFIGURE)
        assert state(node.probe) == "active"


def test_two_nodes_in_two_namespaces_keep_apart():
    with rig(description="the walker") as first, rig() as second:
        with first.probe.camera() as camera:
            assert first.answer(camera, FRAME).detections
        assert not second.engine.frames
        with second.probe.camera() as camera:
            assert not second.answer(camera, FRAME).detections
