import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from ormot_ros import OrmotError, Tracker

SIDES = st.integers(1, 40) | st.integers(1, 700)
PROJECTIONS = st.sampled_from(["auto", "flat", "cylindrical", "equirectangular", "dual_fisheye"])


@pytest.mark.usefixtures("painted_models")
@settings(deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(SIDES, SIDES, PROJECTIONS)
@example(1, 1, "auto")
@example(16, 16, "dual_fisheye")
@example(7680, 16, "auto")
def test_a_frame_of_any_shape_is_answered_or_refused_by_its_size(width, height, projection):
    changes = {"camera.projection": projection, "camera.height_m": 1}
    tracker = Tracker("someone in red", profile="cpu", settings=changes)
    image = np.random.default_rng(0).integers(0, 255, (height, width, 3), np.uint8)
    if min(width, height) < 16 or max(width, height) > 20 * min(width, height):
        with pytest.raises(OrmotError, match=f"the image is {width}x{height}"):
            tracker.update(image, 0.0)
    else:
        results = [tracker.update(np.roll(image, step, axis=1), step / 5) for step in range(3)]
        assert [result.index for result in results] == [0, 1, 2]
