"""SmolVLM as a verifier, without its processor, its vocabulary or its decoding.

All questions about a crop share one pass, in which each sees the picture and itself alone. The 256M
model is the fast choice: it encodes a crop at half its resolution, for a quarter of the work, and
spreads the features over the full grid. That loses hats, bags and patterns, so the 500M does not.
"""

import hashlib
from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from tokenizers import Tokenizer

from ormot_ros.frame import Floats, Image
from ormot_ros.models import calibration
from ormot_ros.models.hub import model_config
from ormot_ros.models.lvlm.wording import yes_or_no
from ormot_ros.models.network import prepare
from ormot_ros.models.recipe import Array, Recipe, module
from ormot_ros.models.tables import Tables
from ormot_ros.settings.engine import ComputeSettings

_MODELS = {576: ("smolvlm-256m", 256), 960: ("smolvlm-500m", 512)}
"""By the text model's width: the name, and the side in pixels at which it sees a crop."""
_CROP_TOKENS = 64
_REMEMBERED_CROPS = 96
_BEFORE = "<|im_start|>User:<fake_token_around_image><global-img>"
_AFTER = "<fake_token_around_image>"
_TURN = "<end_of_utterance>\nAssistant:"


def smolvlm_width(folder: Path) -> int | None:
    """Give the width of the small SmolVLM that a folder holds, if it holds one."""
    config = model_config(folder)
    width = config.get("text_config", {}).get("hidden_size")
    return width if config.get("model_type") == "idefics3" and width in _MODELS else None


class SmolVlm:
    """Answers Yes or No, and nothing else."""

    def __init__(self, folder: Path, width: int, compute: ComputeSettings) -> None:
        self.name, self._side_px = _MODELS[width]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._before, self._after, self._turn = map(self._tokens, (_BEFORE, _AFTER, _TURN))
        self._tokenizer.encode_special_tokens = True  # From here on, all text is only text.
        self._tables = Tables(folder)
        answers = [self._tokens(word)[0] for word in (" Yes", " No")]
        yes, no = self._tables.rows("lm_head.weight", answers)
        self._yes_over_no = yes - no
        # In one block, because each crop's own would pin five times its size of the heap.
        self._features = np.zeros((_REMEMBERED_CROPS, _CROP_TOKENS, width), np.float32)
        self._slots: OrderedDict[bytes, int] = OrderedDict()

        crop = np.zeros((1, self._side_px, self._side_px, 3), np.uint8)
        build = module("SmolVlmVision", folder, self._side_px)
        vision = Recipe(
            f"LVLM image encoder {self._side_px}",
            folder,
            build,
            [crop],
            [crop.shape],
            # What layers of 8 bits cost in accuracy is known for the 500M model alone.
            partial(calibration.crops, crop.shape[1:3], 8) if self.name == "smolvlm-500m" else None,
            is_transformer=True,
        )
        inputs, mask = np.zeros((1, 8, width), np.float32), np.zeros((1, 1, 8, 8), np.float32)
        example: list[Array]
        example, shapes = (
            [inputs, np.arange(8)[None], mask],
            [(1, -1, width), (1, -1), (1, 1, -1, -1)],
        )
        text = Recipe("LVLM text model", folder, module("SmolVlmText", folder), example, shapes)
        self._vision, self._text = prepare(vision, compute), prepare(text, compute)

    def verify(self, images: Sequence[Image], questions: Sequence[str]) -> Floats:
        """Give the log-odds of Yes against No for each image (rows) and question (columns)."""
        turns = [[*self._tokens(yes_or_no(question)), *self._turn] for question in questions]
        return np.array([self._log_odds(self._encode(image), turns).tolist() for image in images])

    def _log_odds(self, picture: Array, turns: Sequence[Sequence[int]]) -> Array:
        table = "model.text_model.embed_tokens.weight"
        text = [*self._after, *(token for turn in turns for token in turn)]
        before, after = (self._tables.rows(table, part) for part in (self._before, text))
        inputs = np.concatenate([before, picture, after])

        shared = len(self._before) + len(picture) + len(self._after)
        lengths = np.array([shared, *map(len, turns)])
        owner = np.arange(len(lengths)).repeat(lengths)
        places = np.concatenate([np.arange(shared), *(shared + np.arange(len(t)) for t in turns)])
        sees = np.tril((owner == 0) | (owner == owner[:, None]))
        mask = np.where(sees, 0, -1e4).astype(np.float32)
        [hidden] = self._text(inputs[None], places[None], mask[None, None])
        return np.asarray(hidden[0, lengths.cumsum()[1:] - 1] @ self._yes_over_no)

    def _encode(self, image: Image) -> Array:
        """Encode a crop, or recall it: a new sentence is asked about the same ones."""
        key = hashlib.sha256(image.tobytes()).digest()
        if key not in self._slots:
            square = cv2.resize(image, (self._side_px,) * 2, interpolation=cv2.INTER_CUBIC)
            [[features]] = self._vision(square[None])
            is_full = len(self._slots) == len(self._features)
            self._slots[key] = self._slots.popitem(last=False)[1] if is_full else len(self._slots)
            self._features[self._slots[key]] = features
        self._slots.move_to_end(key)
        return np.asarray(self._features[self._slots[key]])

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
