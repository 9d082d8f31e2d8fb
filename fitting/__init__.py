"""Fits the few numbers in `ormot_ros/scoring/weights.json` to labelled footage."""
