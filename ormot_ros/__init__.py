"""Track the people that a sentence refers to, all the way round a 360° camera."""

import os
from pkgutil import extend_path, resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ormot_ros.api import Tracker
    from ormot_ros.errors import OrmotError
    from ormot_ros.follow import Follow
    from ormot_ros.result import State

__all__ = ["Follow", "OrmotError", "State", "Tracker"]
_HOMES = {"Follow": "follow", "OrmotError": "errors", "State": "result", "Tracker": "api"}

# The generated interface packages are installed elsewhere, and a checkout would hide them.
__path__ = extend_path(__path__, __name__)

# NumPy's and torch's threads spin while they wait for work, which takes cores from the models.
# Both read these once, on import.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{__name__}.{_HOMES[name]}:{name}")
