"""Why the node is silent, on /diagnostics and in the log."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.utilities import get_rmw_implementation_identifier
from std_msgs.msg import Header

from ormot_ros.engine.live import ActiveQuery, ModelStatus
from ormot_ros.result import Setup
from ormot_ros.ros.meter import Meter
from ormot_ros.ros.subscription import ImageSubscription
from ormot_ros.settings.profiles import config_folder

_log = logging.getLogger(__name__)
_LEVELS = {
    logging.INFO: DiagnosticStatus.OK,
    logging.WARNING: DiagnosticStatus.WARN,
    logging.ERROR: DiagnosticStatus.ERROR,
}
_DISCOVERY_S = 3.0
_TOLERATED_LOSS = 0.1
_ROOM = {
    "fastrtps": f"give the publisher FASTRTPS_DEFAULT_PROFILES_FILE={config_folder()}/fastdds.xml",
    "cyclonedds": "raise net.core.rmem_max, and SocketReceiveBufferSize in Cyclone's configuration",
    "zenoh": "check that Zenoh's router runs, and send compressed images",
}


@dataclass(frozen=True)
class Health:
    """How one part fares. The message holds no running figure, so that it is logged once."""

    level: int
    message: str
    values: Mapping[str, object] = field(default_factory=dict)


class Diagnostics:
    """Turns checks into a message, and logs each when it changes."""

    def __init__(self, node_name: str) -> None:
        self._node_name = node_name
        self._last: dict[str, Health] = {}

    def report(self, header: Header, checks: dict[str, Health]) -> DiagnosticArray:
        """Give one status for each part."""
        message = DiagnosticArray(header=header)
        for part, health in checks.items():
            last = self._last.get(part)
            was_amiss = last is not None and last.level > logging.INFO
            changed = last is None or last.message != health.message
            if changed and (was_amiss or health.level > logging.INFO):
                _log.log(health.level, "%s: %s", part, health.message)
            status = DiagnosticStatus(
                level=_LEVELS[health.level],
                name=f"{self._node_name}: {part}",
                hardware_id=self._node_name,
                message=health.message,
                values=[KeyValue(key=key, value=str(v)) for key, v in health.values.items()],
            )
            message.status.append(status)
        self._last = checks
        return message


def camera(images: ImageSubscription, meter: Meter, *, silent: bool, loading: bool) -> Health:
    """Check the frame clock. While the models load, a replay may rightly hold its frames back."""
    latencies_ms = 1000 * np.array(meter.latencies_s() or [np.nan])
    values = {
        "transport": images.transport or "",
        "rate_hz": f"{meter.rate_hz():.1f}",
        "latency_median_ms": f"{np.median(latencies_ms):.1f}",
        "latency_max_ms": f"{latencies_ms.max():.1f}",
        "lost_frames": meter.missed if images.counts_losses else "unknown",
        "spoilt_frames": meter.spoilt,
    }
    return Health(*_camera_verdict(images, meter, silent, loading), values)


def model(status: ModelStatus) -> Health:
    """Check the detection clock or the language clock."""
    level, message = {
        "ready": (logging.INFO, "ready"),
        "loading": (logging.WARNING, "still loading"),
        "down": (logging.ERROR, "down"),
    }[status.state]
    values = {
        "state": status.state,
        "rate_hz": f"{status.rate_hz:.2f}",
        "call_s": f"{status.call_s:.2f}",
        "restarts": status.restarts,
        "pid": status.pid or "",
    }
    return Health(level, f"{message}: {status.detail}" if status.detail else message, values)


def perception(status: ModelStatus, stale_s: float) -> Health:
    """Check also that tracks last: a detection is two passes old before the next replaces it."""
    health = model(status)
    if status.state != "ready" or 2 * status.call_s < stale_s:
        return health
    fix = "free some CPU, lower the camera's rate, or use a GPU"
    return Health(logging.WARNING, f"too slow, so tracks go stale; {fix}", health.values)


def description(sentence: ActiveQuery) -> Health:
    """Check that there is someone to look for."""
    values = {
        "description": sentence.description,
        "reading": sentence.reading,
        "revision": sentence.revision,
    }
    if sentence.description.strip():
        return Health(logging.INFO, "set", values)
    return Health(logging.WARNING, "no sentence; give one with `ormot describe TEXT`", values)


def geometry(setup: Setup, level_frame: str, *, wanted: bool) -> Health:
    """Check the sensors, and that there can be metres if someone wants them."""
    values = {
        "projection": setup.projection,
        "height_m": f"{setup.height_m:.2f}" if setup.height_m else "",
        "fixed_frame": setup.fixed_frame or level_frame,
    }
    warnings = list(setup.warnings)
    if wanted and setup.projection and not level_frame:
        warnings.append(
            "no metres go out, because the images have no frame id; set camera.frame_id"
        )
    if wanted and not setup.height_m:
        warnings.append("only a lidar gives metres; set camera.height_m, or put the camera in TF")
    if warnings:
        return Health(logging.WARNING, ". ".join(warnings), values)
    return Health(logging.INFO, "metres" if setup.height_m else "bearings only", values)


def _camera_verdict(
    images: ImageSubscription, meter: Meter, silent: bool, loading: bool
) -> tuple[int, str]:
    transport = images.transport
    if cause := meter.spoilage():
        return logging.ERROR if silent else logging.WARNING, f"frames are skipped: {cause}"
    if silent and meter.age_s < _DISCOVERY_S:
        return logging.INFO, f"looking for {images.topic}"
    if transport is None or (silent and not images.offered):
        others = ", ".join(images.elsewhere())
        fix = f"remap image to one of: {others}" if others else "there is no image topic at all"
        return logging.ERROR, f"no publisher on {images.topic} or {images.topic}/compressed; {fix}"
    if silent and loading:
        return logging.INFO, f"waiting for frames on {images.topic}"
    room = _ROOM.get(get_rmw_implementation_identifier().split("_")[1], "send compressed images")
    fix = room if transport.reliable else f"make the publisher reliable, or {room}"
    if silent:
        return logging.ERROR, f"no frames arrive on {images.topic}; if the camera is on, {fix}"
    if meter.missed_share() > _TOLERATED_LOSS:
        if transport.reliable and meter.is_saturated():
            fix = "they come faster than the node takes them, so lower the camera's rate or size"
        return logging.WARNING, f"frames are lost; {fix}"
    return logging.INFO, f"receiving {transport}"
