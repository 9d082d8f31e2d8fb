"""The live engine, with painted models in real processes."""

import time

from support import painted
from support.painted import Block

from ormot_ros.engine import live
from ormot_ros.engine.core import Engine
from ormot_ros.engine.methods import Method
from ormot_ros.frame import Frame
from ormot_ros.settings import Settings


def test_replies_that_cannot_be_used_are_logged_once_and_tracking_goes_on(monkeypatch, caplog):
    method = Method(Engine, "support.painted:Perception", "support.painted:Judge")
    monkeypatch.setattr(live, "method_of", lambda _: method)
    update, faults = Engine._update, [KeyError(1), KeyError(2)]

    def faulty(*given):
        if faults:
            raise faults.pop()
        update(*given)

    monkeypatch.setattr(Engine, "_update", faulty)
    engine, image = live.LiveEngine(Settings()), painted.paint(Block(200, "red"))
    try:
        for index in range(3000):
            if people := engine.step(Frame(index, index / 10, image)).people:
                break
            engine.poll()
            time.sleep(0.02)
    finally:
        engine.close()
    assert (len(people), faults) == (1, [])
    assert caplog.text.count("could not be used") == 1
