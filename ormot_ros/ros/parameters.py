"""The settings as ROS parameters."""

from collections.abc import Mapping

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node

from ormot_ros.errors import OrmotError
from ormot_ros.settings import DECLARATIONS, Settings, declaration_of, profiles
from ormot_ros.settings.declaration import Declaration, Value

_OWN = {
    "profile": Declaration(
        "auto",
        "auto, cpu, gpu, paper or a parameter file; gives every default.",
        None,
        (),
        read_only=True,
    ),
    "description": Declaration(
        "", "Whom to track. The same setting as the set_description service.", None, (), live=True
    ),
}
_DECLARED = _OWN | DECLARATIONS
_OF_ROS = ("use_sim_time", "start_type_description_service", "qos_overrides")


def declare(node: Node) -> Settings:
    """Declare every parameter, with the value that the user gave or else the profile's.

    The node must have declared its overrides automatically, which is how misspelt ones show.
    """
    given = checked({name: p.value for name, p in node.get_parameters_by_prefix("").items()})
    for name in given:
        node.undeclare_parameter(name)
    own = {name: given.pop(name, declaration.default) for name, declaration in _OWN.items()}
    settings = profiles.load(str(own["profile"]), changes=given)
    for name, value in (own | settings.values()).items():
        node.declare_parameter(name, value, _descriptor(_DECLARED[name]), ignore_override=True)
    return settings


def checked(values: Mapping[str, object]) -> dict[str, Value]:
    """Give our parameters among `values` in their types. Refuse a bad value or key by name."""
    return {
        name: (_OWN.get(name) or declaration_of(name)).check(name, value)
        for name, value in values.items()
        if name.partition(".")[0] not in _OF_ROS
    }


def settable(node: Node, values: Mapping[str, object]) -> dict[str, object]:
    """Refuse a change to a read-only parameter, and leave out those that are only repeated."""
    fixed = [name for name in values if name in _DECLARED and _DECLARED[name].read_only]
    for name in fixed:
        if values[name] != node.get_parameter(name).value:
            raise OrmotError(f"{name} is fixed at start; restart the node with the new value")
    return {name: value for name, value in values.items() if name not in fixed}


def _descriptor(declaration: Declaration) -> ParameterDescriptor:
    notes = [f"One of: {', '.join(declaration.choices)}."] if declaration.choices else []
    if not (declaration.live or declaration.read_only):
        notes.append("Fixed while the node is configured.")
    descriptor = ParameterDescriptor(
        description=declaration.help,
        additional_constraints=" ".join(notes),
        read_only=declaration.read_only,
    )
    if declaration.within:
        low, high = declaration.within
        if isinstance(declaration.default, float):
            span = FloatingPointRange(from_value=float(low), to_value=float(high))
            descriptor.floating_point_range = [span]
        else:
            descriptor.integer_range = [IntegerRange(from_value=int(low), to_value=int(high))]
    return descriptor
