"""Footage in, tracks and pictures out."""
