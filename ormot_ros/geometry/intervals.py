"""Stretches of frames, of seconds or of columns, each given by its two ends."""

from collections.abc import Iterable
from typing import TypeVar

_End = TypeVar("_End", int, float)


def joined(intervals: Iterable[tuple[_End, _End]]) -> list[tuple[_End, _End]]:
    """Sort intervals, and make one of those that overlap or touch."""
    result: list[tuple[_End, _End]] = []
    for first, last in sorted(intervals):
        if result and first <= result[-1][1]:
            result[-1] = result[-1][0], max(last, result[-1][1])
        else:
            result.append((first, last))
    return result


def contain(intervals: Iterable[tuple[_End, _End]], value: _End) -> bool:
    """Tell whether a value is in any of some intervals, their ends included."""
    return any(first <= value <= last for first, last in intervals)
