"""People as RViz markers."""

from collections.abc import Iterator, Sequence

from geometry_msgs.msg import Point, Pose, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from ormot_ros.result import Answer, Person
from ormot_ros.ros.messages import Body, bodies

_REFERRED = ColorRGBA(r=0.1, g=0.85, b=0.3, a=0.9)
_OTHER = ColorRGBA(r=0.7, g=0.7, b=0.7, a=0.5)
_TEXT = ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0)
_ARROW = Vector3(x=0.8, y=0.08, z=0.08)
_LETTER_M = 0.25
_LABEL_LENGTH = 40


def markers(
    header: Header, everyone: Sequence[Person], answer: Answer, camera_height_m: float | None
) -> MarkerArray:
    """Replace the last markers by a body and a label for everyone, and a heading if they walk."""
    referred = {person.id for person in answer.referred}
    drawn = [Marker(header=header, action=Marker.DELETEALL)]
    for body in bodies(everyone, camera_height_m):
        drawn += _draw(header, body, answer if body.person.id in referred else None)
    return MarkerArray(markers=drawn)


def _draw(header: Header, body: Body, answer: Answer | None) -> Iterator[Marker]:
    number = body.person.id
    common = {"header": header, "id": number}
    solid = {"pose": body.pose, "color": _REFERRED if answer else _OTHER, **common}
    yield Marker(ns="body", type=Marker.CYLINDER, scale=body.size, **solid)
    if body.walking:
        yield Marker(ns="heading", type=Marker.ARROW, scale=_ARROW, **solid)
    centre = body.pose.position
    above = Point(x=centre.x, y=centre.y, z=centre.z + body.size.z / 2 + _LETTER_M)
    yield Marker(
        ns="label",
        type=Marker.TEXT_VIEW_FACING,
        text=f"{number}: {answer.description[:_LABEL_LENGTH]}" if answer else str(number),
        pose=Pose(position=above),
        scale=Vector3(z=_LETTER_M),
        color=_TEXT,
        **common,
    )
