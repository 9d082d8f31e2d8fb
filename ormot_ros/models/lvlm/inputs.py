"""Pictures and words as the tensors that a transformers model takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torchvision.transforms.v2 import InterpolationMode
from torchvision.transforms.v2.functional import resize

from ormot_ros.frame import Image
from ormot_ros.models.lvlm.families import Family
from ormot_ros.models.runtime import Runtime
from ormot_ros.settings.lvlm import LvlmSettings


class Inputs:
    """Runs a model's own processor and chat template."""

    def __init__(
        self, processor: Any, family: Family, runtime: Runtime, settings: LvlmSettings
    ) -> None:
        self._processor = processor
        self._family = family
        self._runtime = runtime
        self._settings = settings
        tokenizer = processor.tokenizer
        tokenizer.padding_side = "left"
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token

    def picture(self, image: Image, *, grounding: bool = False) -> torch.Tensor:
        """Give an image in RGB. Qwen's goes to the device as bytes, and is prepared there."""
        picture = torch.from_numpy(np.array(image, order="C"))
        if self._family.token_px and self._runtime.optimise:
            picture = picture.to(self._runtime.device)
        width, height = self._family.shown_size(image, self._settings, grounding=grounding)
        rgb = picture.permute(2, 0, 1).flip(0)
        resized: torch.Tensor = resize(rgb, [height, width], InterpolationMode.BICUBIC)
        return resized

    def chats(
        self, groups: Sequence[Sequence[torch.Tensor]], prompt: str, *, grounding: bool = False
    ) -> dict[str, Any]:
        """Give a batch that puts the same prompt after each group of pictures.

        InternVL cuts a picture into as many as 13 only for `grounding`.
        """
        texts = [self._template(len(group), prompt) for group in groups]
        start = self._processor.tokenizer.bos_token
        batch = self._processor(
            text=texts,
            images=[list(group) for group in groups] if any(groups) else None,
            padding=True,
            add_special_tokens=not (start and texts[0].startswith(start)),
            return_tensors="pt",
            **self._image_options(grounding),
        )
        return dict(batch.to(self._runtime.device, dtype=self._runtime.dtype))

    def _template(self, pictures: int, prompt: str) -> str:
        content = [*[{"type": "image"}] * pictures, {"type": "text", "text": prompt}]
        text: str = self._processor.apply_chat_template(
            [{"role": "user", "content": content}],
            add_generation_prompt=True,
            **({"enable_thinking": False} if self._can_think() else {}),
        )
        return text

    def _can_think(self) -> bool:
        return "enable_thinking" in str(self._processor.chat_template)

    def _image_options(self, grounding: bool) -> dict[str, Any]:
        options: dict[str, Any] = {"input_data_format": "channels_first"}
        if self._family.token_px:
            options["do_resize"] = False
        if hasattr(self._processor.image_processor, "do_image_splitting"):
            options["do_image_splitting"] = False
        if hasattr(self._processor.image_processor, "crop_to_patches"):
            options["crop_to_patches"] = grounding
        return options
