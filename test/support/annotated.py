"""Small scenes and annotation files."""

import json
from itertools import cycle

import cv2
import numpy as np

WIDTH, HEIGHT = 400, 100


def walkers(frames=range(30)):
    """Person 3 walks left across the seam, while person 8 stands."""
    return {
        frame: {
            3: (x := (60.0 - 4 * frame) % WIDTH, 20.0, x + 20, 80.0),
            8: (200.0, 30.0, 220.0, 90.0),
        }
        for frame in frames
    }


def only(tracks, person):
    return {frame: {person: people[person]} for frame, people in tracks.items()}


def write_images(folder, images):
    folder.mkdir(parents=True, exist_ok=True)
    for frame, image in images.items():
        cv2.imwrite(str(folder / f"{frame:06d}.png"), image)
    return folder


def write_scene(folder, tracks):
    """Draw each person as a coloured block on a plain panorama."""
    images = {}
    for frame, people in tracks.items():
        images[frame] = np.full((HEIGHT, WIDTH, 3), 120, np.uint8)
        for person, box in people.items():
            x1, y1, x2, y2 = map(int, box)
            images[frame][y1:y2, np.arange(x1, x2) % WIDTH] = (30 * person, 0, 255 - 30 * person)
    return write_images(folder, images)


def orset(tracks, description="The walker.", scene="hall", **extra):
    return {
        "scene_id": scene,
        "frame_range": [[min(tracks), max(tracks)]] if tracks else [],
        "annotations": {
            str(frame): [{"id": person, "bbox": list(box)} for person, box in people.items()]
            for frame, people in tracks.items()
        },
        "description": description,
        **extra,
    }


def jrdb(tracks):
    return {
        "labels": {
            f"{frame:06d}.jpg": [
                {"box": [x1, y1, x2 - x1, y2 - y1], "label_id": f"pedestrian:{person}"}
                for person, (x1, y1, x2, y2) in people.items()
            ]
            for frame, people in tracks.items()
        }
    }


def write_json(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))
    return path


def write_mot(path, tracks, first_frame=1):
    """Write text as TransRMOT does, with nine columns."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        "".join(
            f"{frame + first_frame},{person},{x1},{y1},{x2 - x1},{y2 - y1},1,1,1\n"
            for frame, people in tracks.items()
            for person, (x1, y1, x2, y2) in people.items()
        )
    )
    return path


class ScriptedLvlm:
    """Gives its answers in turn, and likes the later pictures better."""

    def __init__(self, *answers):
        rambling = "The man in the middle is wearing red. And then it rambles on"
        self._answers = cycle(answers or (rambling, "A walker.", "A man in blue.", "A stander."))
        self.prompts = []

    def verify(self, images, questions):
        return np.arange(len(images), dtype=float)[:, None].repeat(len(questions), axis=1)

    def write(self, images, prompt, *, max_tokens):
        self.prompts.append((len(images), prompt))
        return next(self._answers)
