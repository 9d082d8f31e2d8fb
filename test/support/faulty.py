"""Models that go wrong on request, for real worker processes."""

import os
import time

from ormot_ros.errors import OrmotError


class Faulty:
    def __init__(self, settings):
        if settings.lvlm.model == "missing":
            raise OrmotError("there is no such model")
        if settings.lvlm.model == "stuck":
            time.sleep(1000)

    def __call__(self, job):
        match job if isinstance(job, str) else None:
            case "refuse":
                raise OrmotError("the server is down")
            case "throw":
                raise ValueError("no room")
            case "fill":
                raise MemoryError
            case "die":
                os._exit(1)
            case "hang":
                time.sleep(1000)
        return job
