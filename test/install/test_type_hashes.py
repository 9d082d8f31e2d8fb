import os

import pytest
from vision_msgs.msg import Detection2DArray, Detection3DArray

from benchmarks.probe import Probe, until

UPSTREAM = {
    Detection2DArray: "214274120007f4a683866481336b70310268cfa107aebe9d594a6acf75bda968",
    Detection3DArray: "793f5eab9595ac1c0da07873cc859db42eae51f0ee76056db8562515d830e018",
}


@pytest.mark.skipif(os.environ.get("ROS_DISTRO") == "humble", reason="Humble has no type hashes")
@pytest.mark.parametrize("message_type", UPSTREAM)
def test_other_nodes_see_the_real_vision_msgs_type(message_type):
    with Probe() as probe:
        topic = probe.node.create_publisher(message_type, "detections", 1).topic_name
        (publisher,) = until(lambda: probe.node.get_publishers_info_by_topic(topic))
    assert str(publisher.topic_type_hash) == f"RIHS01_{UPSTREAM[message_type]}"
