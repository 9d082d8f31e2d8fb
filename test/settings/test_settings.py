from pathlib import Path

import pytest

from ormot_ros.errors import OrmotError
from ormot_ros.settings import DECLARATIONS, Settings, reference


@pytest.mark.parametrize("name", DECLARATIONS)
def test_a_default_passes_its_own_check_and_has_help(name):
    declaration = DECLARATIONS[name]
    assert declaration.check(name, declaration.default) == Settings().values()[name]
    assert declaration.help.endswith(".")


def test_a_change_touches_only_its_own_setting():
    changes = {"max_referred": 1, "camera.height_m": 2, "camera.projection": "flat"}
    changed = Settings().changed(changes)
    assert changed.values() == {**Settings().values(), **changes}
    assert type(changed.camera.height_m) is float
    assert not changed.camera.wraps


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("max_referred", 1.5, "a whole number"),
        ("max_referred", True, "a whole number"),
        ("max_referred", -1, "from 0 to"),
        ("camera.height_m", float("nan"), "from 0 to"),
        ("camera.height_m", "tall", "a number"),
        ("camera.projection", "fisheye", "one of auto, cylindrical"),
        ("camera.frame_id", None, "text"),
        ("compute.optimise", 1, "true or false"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value, cause):
    with pytest.raises(OrmotError, match=f"{name} must be {cause}"):
        Settings().changed({name: value})


def test_a_misspelt_name_suggests_the_right_one():
    with pytest.raises(OrmotError, match=r"'camera\.hieght_m'; did you mean camera\.height_m"):
        Settings().changed({"camera.hieght_m": 1.0})


def test_the_reference_page_is_current():
    page = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    assert page == reference.page(), "run python -m ormot_ros.settings.reference > docs/settings.md"
    assert all(f"| `{name}` |" in page for name in DECLARATIONS)
