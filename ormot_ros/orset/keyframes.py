"""Keyframes: the peaks of the smoothed difference between frames (section 3.2 of the paper)."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.signal import find_peaks

from ormot_ros.frame import Frame, Image

_THUMBNAIL_PIXELS = 40_000
_SMOOTHING_S = 0.3
_THRESHOLD_WINDOW_S = 10.0
_THRESHOLD_DEVIATIONS = 0.5
_MERGE_S = 1.0


def thumbnail(image: Image) -> Image:
    """Reduce an image to a small grey one, in which sensor noise has averaged out."""
    scale = min(1.0, (_THUMBNAIL_PIXELS / (image.shape[0] * image.shape[1])) ** 0.5)
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return np.asarray(small, dtype=np.uint8)


def find_keyframes(frames: Iterable[Frame]) -> list[int]:
    """Give the numbers of the frames at which the picture changes most, highest peak first."""
    indices, stamps, changes = [], [], []
    previous = None
    for frame in frames:
        current = thumbnail(frame.image)
        if previous is not None and previous.shape == current.shape:
            indices.append(frame.index)
            stamps.append(frame.stamp_s)
            changes.append(float(cv2.absdiff(previous, current).mean()))
        previous = current
    if len(changes) < 3:
        return []
    rate_hz = (len(stamps) - 1) / (stamps[-1] - stamps[0])
    smooth = gaussian_filter1d(changes, _SMOOTHING_S * rate_hz)
    # The threshold follows the neighbourhood, so that a busy minute does not hide a quiet one.
    window = max(3, round(_THRESHOLD_WINDOW_S * rate_hz))
    mean = uniform_filter1d(smooth, window)
    deviation = np.sqrt((uniform_filter1d(smooth**2, window) - mean**2).clip(0))
    peaks, found = find_peaks(
        smooth,
        height=mean + _THRESHOLD_DEVIATIONS * deviation,
        distance=max(1, _MERGE_S * rate_hz),
    )
    return [indices[peak] for peak in peaks[np.argsort(-found["peak_heights"])]]


def keyframes_of_track(keyframes: Sequence[int], labelled: Sequence[int], count: int) -> list[int]:
    """Choose frames in which someone is labelled: at the keyframes, then evenly through the rest.

    `labelled` is in order, and so is the result.
    """
    frames = np.array(labelled)
    at_peaks = [
        labelled[np.abs(frames - keyframe).argmin()]
        for keyframe in keyframes
        if labelled[0] <= keyframe <= labelled[-1]
    ]
    chosen = list(dict.fromkeys(at_peaks))[:count] or [labelled[len(labelled) // 2]]
    while len(chosen) < min(count, len(labelled)):
        chosen.append(labelled[np.abs(frames[:, None] - chosen).min(axis=1).argmax()])
    return sorted(chosen)
