"""The size and the pace of an ordinary adult."""

STANDING_M = 1.75
SEATED_M = 1.3
WALKING_M_S = 0.35
"""Whoever is slower than this stands still."""
