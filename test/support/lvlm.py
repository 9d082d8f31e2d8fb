"""What the tests of the LVLM share."""

from contextlib import contextmanager

import numpy as np

from ormot_ros.settings import Settings

SMALLEST = "HuggingFaceTB/SmolVLM-256M-Instruct"
RED = np.full((120, 60, 3), (0, 0, 255), np.uint8)
BLUE = np.full((90, 60, 3), (255, 0, 0), np.uint8)


def noise(height, width):
    return np.random.default_rng(height).integers(0, 256, (height, width, 3), np.uint8)


def settings_for(model, *, optimise=True, device="cpu", **lvlm):
    changes = {f"lvlm.{name}": value for name, value in ({"min_image_tokens": 4} | lvlm).items()}
    compute = {"compute.optimise": optimise, "compute.device": device}
    return Settings().changed({"lvlm.model": model, **compute, **changes})


@contextmanager
def calls_of(module_class):
    """Record the keyword arguments of each call to a kind of module."""
    calls = []
    original = module_class.__call__

    def recorded(self, *args, **kwargs):
        calls.append(kwargs)
        return original(self, *args, **kwargs)

    module_class.__call__ = recorded
    try:
        yield calls
    finally:
        del module_class.__call__
