"""A model process's own side: load, then answer one job after another."""

import contextlib
import logging
import multiprocessing
import os
import pkgutil
import threading
from dataclasses import dataclass
from typing import Any

from ormot_ros.engine.channel import Channel
from ormot_ros.errors import OrmotError, memory_advice
from ormot_ros.settings import Settings

_NICENESS = 10


@dataclass(frozen=True)
class Failure:
    """A reply in place of a result. One that `is_expected` left the model fit to go on."""

    cause: str
    is_expected: bool


def serve(model: str, settings: Settings, channel: Channel) -> None:
    """Run until the other end goes away."""
    os.nice(_NICENESS)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ormot_ros").setLevel(logging.INFO)
    threading.Thread(target=_follow_parent, daemon=True).start()
    run = _attempt(lambda: pkgutil.resolve_name(model)(settings))
    with contextlib.suppress(EOFError, OSError):
        channel.send(run if isinstance(run, Failure) else None)
        while True:
            channel.send(_attempt(run, channel.receive()))


def _attempt(work: Any, *arguments: object) -> Any:
    try:
        return work(*arguments)
    except OrmotError as error:
        return Failure(str(error), is_expected=True)
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        return Failure(memory_advice(error) or cause[:300], is_expected=False)


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
