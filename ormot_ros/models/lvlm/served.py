"""An LVLM behind an OpenAI-compatible server, which a fleet can share."""

import base64
import logging
from collections.abc import Mapping, Sequence
from typing import Any

import cv2
import numpy as np

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Floats, Image
from ormot_ros.models.lvlm.client import ChatClient
from ormot_ros.models.lvlm.families import FAMILIES, Size, family_of
from ormot_ros.models.lvlm.wording import NO, YES, as_text, yes_or_no
from ormot_ros.settings.lvlm import LvlmSettings

_log = logging.getLogger(__name__)
_JPEG_QUALITY = 95
_TOP_LOGPROBS = 20


class ServedLvlm:
    """Sends one request for each image and question, several at a time."""

    def __init__(self, settings: LvlmSettings) -> None:
        self.name = f"served {settings.model}"
        self._settings = settings
        self._client = ChatClient(settings)
        self._family = family_of(settings, settings.model)
        self._unthinking: dict[str, str] = {}
        self._family_is_guessed = settings.family == "auto" and self._family is FAMILIES["generic"]

    def ground(self, images: Sequence[Image], description: str) -> list[Floats]:
        """Box whoever fits the description: for each image, x1, y1, x2, y2 in its own pixels."""
        if self._family_is_guessed:
            self._family_is_guessed = False
            _log.warning(
                "The name %r does not tell how the model writes boxes; set lvlm.family",
                self._settings.model,
            )
        prompt = self._family.prompt(description, self._settings.prompt)
        # Resized here, because Qwen2.5-VL's pixels would shift if the server did it unseen.
        sizes = [self._family.shown_size(image, self._settings, grounding=True) for image in images]
        choices = self._complete(
            [
                self._request([_encode(image, size)], prompt, self._settings.max_answer_tokens)
                for image, size in zip(images, sizes, strict=True)
            ]
        )
        return [
            self._family.boxes(self._text(choice), image, size)
            for choice, image, size in zip(choices, images, sizes, strict=True)
        ]

    def verify(self, images: Sequence[Image], questions: Sequence[str]) -> Floats:
        """Give the log-odds of Yes against No for each image (rows) and question (columns)."""
        options = {"logprobs": True, "top_logprobs": _TOP_LOGPROBS}
        choices = self._complete(
            [
                self._request([picture], yes_or_no(question), 1) | options
                for picture in self._pictures(images)
                for question in questions
            ]
        )
        log_odds = np.array([self._log_odds(choice) for choice in choices], dtype=float)
        return log_odds.reshape(len(images), len(questions))

    def write(self, images: Sequence[Image], prompt: str, *, max_tokens: int) -> str:
        """Answer in words about all the images together."""
        request = self._request(self._pictures(images), as_text(prompt), max_tokens)
        return self._text(self._complete([request])[0]).strip()

    def embed(self, images: Sequence[Image]) -> Floats:
        """Refuse: the API has no call for vision features."""
        raise OrmotError("a server gives no vision features; set appearance.encoder to clip")

    def _complete(self, requests: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
        """If the model thinks, ask again in Ollama's way, which other servers may refuse."""
        choices = self._client.complete([request | self._unthinking for request in requests])
        messages = (each.get("message") for each in choices)
        if self._unthinking or not any(
            isinstance(m, dict) and m.get("reasoning") for m in messages
        ):
            return choices
        self._unthinking = {"reasoning_effort": "none"}
        return self._complete(requests)

    def _pictures(self, images: Sequence[Image]) -> list[str]:
        return [
            _encode(image, self._family.shown_size(image, self._settings, grounding=False))
            for image in images
        ]

    def _request(self, pictures: Sequence[str], prompt: str, max_tokens: int) -> dict[str, Any]:
        # Pictures come first, so that a server's prefix cache serves every question about one.
        parts = [{"type": "image_url", "image_url": {"url": picture}} for picture in pictures]
        request = {
            "model": self._settings.model,
            "messages": [{"role": "user", "content": [*parts, {"type": "text", "text": prompt}]}],
            "max_tokens": max_tokens,
            "temperature": 0,
        }
        if self._family is not FAMILIES["generic"]:
            # vLLM would take the model's own, which bends repeated digits. OpenAI refuses the key.
            request["repetition_penalty"] = 1.0
        if self._family.thinks:
            request["chat_template_kwargs"] = {"enable_thinking": False}
        return request

    def _text(self, choice: Mapping[str, Any]) -> str:
        message = choice.get("message")
        text = message.get("content") if isinstance(message, dict) else None
        if not (isinstance(text, str) and text.strip()):
            raise self._client.failure(
                "answered without text, as a model does that is cut off while it thinks; "
                "use its instruct version"
            )
        return text

    def _log_odds(self, choice: Mapping[str, Any]) -> float:
        try:
            listed = choice["logprobs"]["content"][0]["top_logprobs"]
            top = [(entry["token"], float(entry["logprob"])) for entry in listed]
            top = [(token, logprob) for token, logprob in top if np.isfinite(logprob)]
            least = min(logprob for _, logprob in top)
        except (LookupError, TypeError, ValueError):
            raise self._client.failure(
                "returns no logprobs, which verifying needs; use vLLM, llama.cpp or a newer Ollama"
            ) from None
        yes, no = ([logprob for token, logprob in top if token in words] for words in (YES, NO))
        if not (yes or no):
            raise self._client.failure("answers neither Yes nor No; turn the model's thinking off")
        # A word that is not listed is at most as likely as the last one that is.
        return float(np.logaddexp.reduce(yes or [least]) - np.logaddexp.reduce(no or [least]))


def _encode(image: Image, size: Size) -> str:
    shrinks = size[0] < image.shape[1]
    resized = cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)
    _, jpeg = cv2.imencode(".jpg", resized, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
    return "data:image/jpeg;base64," + base64.b64encode(jpeg.tobytes()).decode()
