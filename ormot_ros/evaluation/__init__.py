"""Scoring tracks against annotations."""
