"""Any chat LVLM that transformers knows, in this process."""

import gc
import inspect
import logging
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import torch

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Floats, Image
from ormot_ros.models.devices import is_out_of_memory
from ormot_ros.models.lvlm.answers import is_complete
from ormot_ros.models.lvlm.checkpoint import first_line, load_checkpoint
from ormot_ros.models.lvlm.decoding import StaticDecoder, fuse_norms, has_static_step
from ormot_ros.models.lvlm.families import family_of
from ormot_ros.models.lvlm.inputs import Inputs
from ormot_ros.models.lvlm.wording import NO, YES, as_text, yes_or_no
from ormot_ros.models.runtime import Runtime
from ormot_ros.settings.lvlm import LvlmSettings

_log = logging.getLogger(__name__)
_P = ParamSpec("_P")
_R = TypeVar("_R")


def _model_call(
    method: Callable[Concatenate["OnboardLvlm", _P], _R],
) -> Callable[Concatenate["OnboardLvlm", _P], _R]:
    @wraps(method)
    def guarded(self: "OnboardLvlm", /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        while True:
            self._rows = 1
            try:
                with torch.inference_mode(), self._runtime.attention_for_any_shape():
                    return method(self, *args, **kwargs)
            except (RuntimeError, ValueError) as error:
                if not is_out_of_memory(error):
                    raise OrmotError(f"the LVLM failed: {first_line(error)}") from error
            self._retreat()  # Only here has the traceback let go of the failed call's tensors.

    return guarded


class OnboardLvlm:
    """Batches its work and decodes with static shapes; unoptimised, it is plain `generate`."""

    def __init__(self, settings: LvlmSettings, runtime: Runtime) -> None:
        self.name = settings.model
        self._settings = settings
        self._runtime = runtime
        self._model, processor = load_checkpoint(settings, runtime)
        if runtime.is_tuned_gpu and has_static_step(self._model):
            fuse_norms(self._model)
        self._tokenizer = processor.tokenizer
        self._family = family_of(settings, self._model.config.model_type)
        self._inputs = Inputs(processor, self._family, runtime, settings)
        self._batch = settings.batch if runtime.optimise else 1
        self._rows = 1
        self._decoder = StaticDecoder(self._model)
        self._yes, self._no = self._single_tokens(YES), self._single_tokens(NO)
        ends = self._model.generation_config.eos_token_id
        ends = [*(ends if isinstance(ends, list) else [ends]), self._tokenizer.eos_token_id]
        self._ends = sorted(set(ends) - {None})

    @_model_call
    def ground(self, images: Sequence[Image], description: str) -> list[Floats]:
        """Box whoever fits the description: for each image, x1, y1, x2, y2 in its own pixels."""
        prompt = self._family.prompt(description, self._settings.prompt)
        answers: list[str] = []
        for groups in self._batches(images, grounding=True):
            answers += self._list_boxes(self._inputs.chats(groups, prompt, grounding=True))
        sizes = (self._family.shown_size(image, self._settings, grounding=True) for image in images)
        return list(map(self._family.boxes, answers, images, sizes))

    @_model_call
    def verify(self, images: Sequence[Image], questions: Sequence[str]) -> Floats:
        """Give the log-odds of Yes against No for each image (rows) and question (columns)."""
        if not (images and questions):
            return np.zeros((len(images), len(questions)))
        return _finite([self._log_odds(groups, questions) for groups in self._batches(images)])

    @_model_call
    def write(self, images: Sequence[Image], prompt: str, *, max_tokens: int) -> str:
        """Answer in words about all the images together."""
        pictures = [self._inputs.picture(image) for image in images]
        batch = self._inputs.chats([pictures], as_text(prompt))
        return self._text(self._generate(batch, max_tokens)[0]).strip()

    @_model_call
    def embed(self, images: Sequence[Image]) -> Floats:
        """Give the mean of each image's tokens, as the language model would receive them."""
        width = self._model.config.get_text_config().hidden_size
        means = [torch.zeros(0, width)]
        for groups in self._batches(images):
            seen = self._look(self._inputs.chats(groups, ""))
            means += [each.reshape(1, -1, width).float().mean(1) for each in seen.pooler_output]
        return _finite(means)

    def _batches(
        self, images: Sequence[Image], *, grounding: bool = False
    ) -> Iterator[list[list[torch.Tensor]]]:
        for start in range(0, len(images), self._batch):
            batch = images[start : start + self._batch]
            self._rows = len(batch)
            yield [[self._inputs.picture(image, grounding=grounding)] for image in batch]

    def _list_boxes(self, batch: Mapping[str, Any]) -> list[str]:
        most = self._settings.max_answer_tokens
        if not self._runtime.optimise:
            rows = self._generate(batch, most)
        elif has_static_step(self._model):
            rows = self._decoder.decode(batch, most, self._is_done)
        else:
            start = batch["input_ids"].shape[1]

            def stop(tokens: torch.Tensor, scores: object, **_: object) -> torch.Tensor:
                done = [self._is_done(row) for row in tokens[:, start:].tolist()]
                return torch.tensor(done, device=tokens.device)

            rows = self._generate(batch, most, stopping_criteria=[stop])
        return [self._text(row) for row in rows]

    def _generate(self, batch: Mapping[str, Any], most: int, **options: Any) -> list[list[int]]:
        # Checkpoints ship with sampling and a repetition penalty, which would bend coordinates.
        tokens = self._model.generate(
            **batch,
            max_new_tokens=most,
            do_sample=False,
            repetition_penalty=1.0,
            eos_token_id=self._ends,
            pad_token_id=self._tokenizer.pad_token_id,
            **options,
        )
        rows: list[list[int]] = tokens[:, batch["input_ids"].shape[1] :].tolist()
        return rows

    def _is_done(self, tokens: list[int]) -> bool:
        return tokens[-1] in self._ends or is_complete(self._text(tokens))

    def _text(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens, skip_special_tokens=True))

    def _log_odds(self, groups: list[list[torch.Tensor]], questions: Sequence[str]) -> torch.Tensor:
        columns = []
        seen = None
        takes_features = "mm_encoder_outputs" in inspect.signature(self._model.forward).parameters
        for question in questions:
            batch = self._inputs.chats(groups, yes_or_no(question))
            if self._runtime.optimise and takes_features:
                seen = seen or self._look(batch)
                batch = {key: value for key, value in batch.items() if "pixel_" not in key}
                batch["mm_encoder_outputs"] = {"image": seen}
            output = self._model(**batch, use_cache=False, logits_to_keep=1)
            logits = output.logits[:, -1].float()
            columns.append(logits[:, self._yes].logsumexp(1) - logits[:, self._no].logsumexp(1))
        return torch.stack(columns, dim=1)

    def _look(self, batch: Mapping[str, Any]) -> Any:
        encode = self._model.base_model.get_image_features
        wanted = batch.keys() & inspect.signature(encode).parameters.keys()
        return encode(**{key: batch[key] for key in wanted}, return_dict=True)

    def _single_tokens(self, words: Sequence[str]) -> list[int]:
        spellings = (self._tokenizer.encode(word, add_special_tokens=False) for word in words)
        return sorted({tokens[0] for tokens in spellings if len(tokens) == 1})

    def _retreat(self) -> None:
        """Make room for another try, with half the batch that did not fit."""
        self._decoder.release()
        gc.collect()
        torch.cuda.empty_cache()
        if self._rows == 1:
            raise OrmotError(
                "the LVLM ran out of memory; set lvlm.four_bit or lower lvlm.max_image_tokens"
            )
        self._batch = math.ceil(self._rows / 2)
        _log.warning("The LVLM ran out of memory, so its batch is now %d", self._batch)


def _finite(parts: Sequence[torch.Tensor]) -> Floats:
    values: Floats = np.concatenate([part.cpu().double().numpy() for part in parts])
    if not np.isfinite(values).all():
        raise OrmotError("the LVLM gave numbers that are not finite; try another lvlm.model")
    return values
