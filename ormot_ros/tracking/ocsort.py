"""OC-SORT from the `trackers` library as the association: the paper's Table 5."""

from collections.abc import Sequence

import numpy as np
import supervision
from trackers import OCSORTTracker

from ormot_ros.tracking.association import Assignment, Association
from ormot_ros.tracking.kalman import KalmanState
from ormot_ros.tracking.track import Detections, Track


class OcSortAssociation(Association):
    """OC-SORT with its own defaults. It knows nothing of the seam, and counts detector passes."""

    def __init__(self) -> None:
        self._library = OCSORTTracker()
        self._tracks: dict[int, Track] = {}
        self._started: list[int] = []

    def assign(
        self, tracks: Sequence[Track], motion: KalmanState, found: Detections, threshold: float
    ) -> Assignment:
        """Follow the ids that OC-SORT gives."""
        # The tracks that the last call started stand at the end of the list.
        newest = tracks[len(tracks) - len(self._started) :]
        self._tracks.update(zip(self._started, newest, strict=True))
        rows = {track: row for row, track in enumerate(tracks)}
        self._tracks = {key: track for key, track in self._tracks.items() if track in rows}

        strong = np.flatnonzero(found.scores >= threshold)
        given = supervision.Detections(found.boxes[strong], data={"column": strong})
        answer = self._library.update(given)
        pairs = zip(np.asarray(answer.tracker_id), answer.data.get("column", ()), strict=True)
        columns = {int(key): int(column) for key, column in pairs if key >= 0}
        known = [key for key in columns if key in self._tracks]
        self._started = [key for key in columns if key not in self._tracks]
        return Assignment(
            np.array([rows[self._tracks[key]] for key in known], np.intp),
            np.array([columns[key] for key in known], np.intp),
            np.array([columns[key] for key in self._started], np.intp),
        )
