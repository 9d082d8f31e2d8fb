"""The engine's results as ROS messages."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from geometry_msgs.msg import Point, Pose, PoseWithCovariance, Quaternion, Vector3
from std_msgs.msg import Header
from vision_msgs import msg as vision

import ormot_ros.msg as msg
from ormot_ros.geometry.body import STANDING_M, WALKING_M_S
from ormot_ros.result import Answer, Person

_BODY_WIDTH_M = 0.5
_BODY_HEIGHT_SIGMA_M = 0.2
# The variance of an angle about which nothing is known.
_ANY_ANGLE = math.pi**2 / 3


@dataclass(frozen=True)
class Body:
    """Someone as an upright box round `pose`, which faces the way they walk if they do."""

    person: Person
    pose: Pose
    size: Vector3
    walking: bool


def tracks(header: Header, answer: Answer, width: int | None) -> vision.Detection2DArray:
    """Give the referred people's boxes. Centres stay inside a `width` that wraps."""
    message = vision.Detection2DArray(header=header)
    for person in answer.referred:
        x1, y1, x2, y2 = map(float, person.box)
        x = (x1 + x2) / 2
        centre = vision.Point2D(x=x % width if width else x, y=(y1 + y2) / 2)
        box = vision.BoundingBox2D(
            center=vision.Pose2D(position=centre), size_x=x2 - x1, size_y=y2 - y1
        )
        results = [_hypothesis(answer, person)]
        message.detections.append(
            vision.Detection2D(header=header, id=str(person.id), bbox=box, results=results)
        )
    return message


def tracks_3d(
    header: Header, answer: Answer, camera_height_m: float | None
) -> vision.Detection3DArray:
    """Give the referred people whose range is known."""
    message = vision.Detection3DArray(header=header)
    for body in bodies(answer.referred, camera_height_m):
        result = _hypothesis(answer, body.person)
        result.pose.pose = body.pose
        _fill_covariance(result.pose, body.person)
        box = vision.BoundingBox3D(center=body.pose, size=body.size)
        message.detections.append(
            vision.Detection3D(header=header, id=str(body.person.id), bbox=box, results=[result])
        )
    return message


def people(header: Header, everyone: Sequence[Person], answer: Answer) -> msg.People:
    """Give everyone, the referred people first."""
    referred = {one.id for one in answer.referred}
    others = (one for one in everyone if one.id not in referred)
    return msg.People(
        header=header,
        state=answer.state.value,
        description=answer.description,
        revision=answer.revision,
        people=[person(p, answer, referred=p.id in referred) for p in (*answer.referred, *others)],
    )


def person(one: Person, answer: Answer, *, referred: bool) -> msg.Person:
    """Give one person."""
    where = one.location
    return msg.Person(
        id=str(one.id),
        box=[float(value) for value in one.box],
        bearing_rad=float(where.bearing_rad),
        range_m=math.nan if where.range_m is None else float(where.range_m),
        velocity_m_s=[float(value) for value in where.velocity_m_s or (math.nan, math.nan)],
        belief=float(answer.beliefs[one.id]),
        referred=referred,
    )


def bodies(everyone: Sequence[Person], camera_height_m: float | None) -> Iterator[Body]:
    """Place those whose range is known, in a frame whose origin is the camera."""
    for person in everyone:
        where = person.location
        if where.range_m is None:
            continue
        height = float(where.height_m or STANDING_M)
        vx, vy = where.velocity_m_s or (0.0, 0.0)
        walking = math.hypot(vx, vy) >= WALKING_M_S
        yaw = math.atan2(vy, vx) if walking else 0.0
        position = Point(
            x=where.range_m * math.cos(where.bearing_rad),
            y=where.range_m * math.sin(where.bearing_rad),
            z=height / 2 - camera_height_m if camera_height_m else 0.0,
        )
        size = Vector3(x=_BODY_WIDTH_M, y=_BODY_WIDTH_M, z=height)
        yield Body(person, Pose(position=position, orientation=facing(yaw)), size, walking)


def _hypothesis(answer: Answer, person: Person) -> vision.ObjectHypothesisWithPose:
    hypothesis = vision.ObjectHypothesis(class_id="person", score=float(answer.beliefs[person.id]))
    return vision.ObjectHypothesisWithPose(hypothesis=hypothesis)


def _fill_covariance(pose: PoseWithCovariance, person: Person) -> None:
    where = person.location
    along = (where.range_sigma_m or 0.0) ** 2
    across = ((where.range_m or 0.0) * where.bearing_sigma_rad) ** 2
    cos, sin = math.cos(where.bearing_rad), math.sin(where.bearing_rad)
    matrix = pose.covariance.reshape(6, 6)
    matrix[0, 0] = along * cos**2 + across * sin**2
    matrix[1, 1] = along * sin**2 + across * cos**2
    matrix[0, 1] = matrix[1, 0] = (along - across) * sin * cos
    matrix[2, 2] = (_BODY_HEIGHT_SIGMA_M / 2) ** 2
    matrix[3, 3] = matrix[4, 4] = matrix[5, 5] = _ANY_ANGLE


def facing(yaw_rad: float) -> Quaternion:
    """Give the orientation of something upright."""
    return Quaternion(z=math.sin(yaw_rad / 2), w=math.cos(yaw_rad / 2))
