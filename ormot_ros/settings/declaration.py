"""How a setting is declared: once, with its type, default, range and help."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

from ormot_ros.errors import OrmotError

Value: TypeAlias = bool | int | float | str
_T = TypeVar("_T", bool, int, float, str)
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True)
class Declaration:
    """What a setting accepts. A `live` one may change while the node runs.

    A `read_only` one says where images go or which models load, which no ROS client may choose.
    """

    default: Value
    help: str
    within: tuple[float, float] | None
    choices: Sequence[str]
    live: bool = False
    read_only: bool = False

    def check(self, name: str, value: object) -> Value:
        """Give the value in the setting's type, or refuse it by name."""
        kind = type(self.default)
        if kind is float and type(value) is int:
            value = float(value)
        if type(value) is not kind or not isinstance(value, Value):
            raise OrmotError(f"{name} must be {_KINDS[kind]}, not {value!r}")
        if self.within and not self.within[0] <= float(value) <= self.within[1]:
            low, high = self.within
            raise OrmotError(f"{name} must be from {low:g} to {high:g}, not {value!r}")
        if self.choices and value not in self.choices:
            raise OrmotError(f"{name} must be one of {', '.join(self.choices)}, not {value!r}")
        return value


def setting(
    default: _T,
    help: str,
    *,
    within: tuple[float, float] | None = None,
    choices: Sequence[str] = (),
    live: bool = False,
    read_only: bool = False,
) -> _T:
    """Declare a field of a settings group."""
    declaration = Declaration(default, help, within, choices, live, read_only)
    return field(default=default, metadata={"declaration": declaration})
