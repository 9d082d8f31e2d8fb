"""The torch modules of the default models, which are needed only to compile them or on a GPU."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor
from torch.nn import functional

import ormot_ros.models.runtime  # noqa: F401  It quietens transformers.


class Standardise(torch.nn.Module):
    """A network's first layer: from BGR bytes to standardised planes of red, green and blue."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, mean: Sequence[float], deviation: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("mean", 255 * torch.tensor(mean).view(3, 1, 1))
        self.register_buffer("deviation", 255 * torch.tensor(deviation).view(3, 1, 1))

    @classmethod
    def of(cls, folder: Path) -> "Standardise":
        """Do as a model's own image processor does."""
        processor = transformers.AutoImageProcessor.from_pretrained(folder, trust_remote_code=False)
        if not processor.do_normalize:
            return cls([0.0] * 3, [1.0] * 3)
        return cls(processor.image_mean, processor.image_std)

    def forward(self, pixels: Tensor) -> Tensor:
        """Shift and scale each channel."""
        return (pixels.float().permute(0, 3, 1, 2).flip(1) - self.mean) / self.deviation


class Detection(torch.nn.Module):
    """Any detector in transformers' format."""

    def __init__(self, folder: Path, person: int) -> None:
        super().__init__()
        self.person = person
        kind = transformers.AutoModelForObjectDetection
        self.model = kind.from_pretrained(folder, trust_remote_code=False)
        self.standardise = Standardise.of(folder)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Give each query's log-odds of a person, and its box's centre and size in shares.

        The last output says whether the scores are a softmax's, which has a class for "nothing".
        """
        outputs = self.model(pixel_values=self.standardise(pixels))
        logits, person = outputs.logits.float(), self.person
        is_softmax = self.model.config.num_labels < logits.shape[-1]
        others = torch.cat([logits[..., :person], logits[..., person + 1 :]], dim=-1)
        log_odds = logits[..., person] - is_softmax * others.logsumexp(dim=-1)
        return log_odds, outputs.pred_boxes, log_odds[:, 0] * 0 + is_softmax


class Bands(torch.nn.Module):
    """Bands across a ResNet's second stage. Its later ones know things, and not clothes."""

    def __init__(self, folder: Path, count: int) -> None:
        super().__init__()
        model = transformers.ResNetModel.from_pretrained(folder, dtype=torch.float32)
        self.standardise, self.count = Standardise.of(folder), count
        self.stem, self.stages = model.embedder, model.encoder.stages[:2]

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        """Give a unit vector for each band, mostly of its middle, where the person usually is."""
        planes = self.stages[1](self.stages[0](self.stem(self.standardise(pixels)))).float()
        across = torch.linspace(-1, 1, planes.shape[3], device=planes.device)
        rows = (planes * torch.exp(-4 * across**2)).mean(dim=3)
        bands = rows.unflatten(2, (self.count, -1)).mean(dim=3)
        return (functional.normalize(bands).transpose(1, 2),)


class SiglipVision(torch.nn.Module):
    """The image tower."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.tower = transformers.SiglipVisionModel.from_pretrained(folder, dtype=torch.float32)
        self.standardise = Standardise.of(folder)

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        """Give each picture's feature."""
        return (self.tower(self.standardise(pixels)).pooler_output,)


class SiglipText(torch.nn.Module):
    """The text tower without its vocabulary, which is half of the whole model's weights."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        model = transformers.SiglipTextModel.from_pretrained(folder, dtype=torch.float32)
        # Python 3.10's transformers wraps the tower once more.
        tower = getattr(model, "text_model", model)
        self.places = tower.embeddings.position_embedding
        self.encoder, self.norm, self.head = tower.encoder, tower.final_layer_norm, tower.head

    def forward(self, embedded: Tensor) -> tuple[Tensor]:
        """Give each text's feature."""
        hidden = self.encoder(inputs_embeds=embedded + self.places.weight).last_hidden_state
        return (self.head(self.norm(hidden[:, -1])),)


class SmolVlmVision(torch.nn.Module):
    """The image tower and the connector, at the full resolution or at a share of it."""

    def __init__(self, folder: Path, side_px: int) -> None:
        super().__init__()
        model = _smolvlm(folder)
        self.tower, self.connector = model.vision_model, model.connector
        self.standardise = Standardise([0.5] * 3, [0.5] * 3)
        self.full = self.tower.embeddings.num_patches_per_side
        self.side = side_px // self.tower.embeddings.patch_size

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        """Give a picture's tokens."""
        embeddings, step = self.tower.embeddings, self.full // self.side
        places = embeddings.position_embedding.weight.view(self.full, self.full, -1)[::step, ::step]
        patches = embeddings.patch_embedding(self.standardise(pixels)).flatten(2).transpose(1, 2)
        hidden = self.tower.encoder(patches + places.flatten(0, 1)).last_hidden_state
        grid = self.tower.post_layernorm(hidden).transpose(1, 2)
        grid = grid.reshape(1, -1, self.side, self.side)
        spread = functional.interpolate(grid, (self.full, self.full), mode="bilinear")
        return (self.connector(spread.flatten(2).transpose(1, 2).contiguous()),)


class SmolVlmText(torch.nn.Module):
    """The language model, without its vocabulary."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model = _smolvlm(folder).text_model

    def forward(self, inputs: Tensor, places: Tensor, mask: Tensor) -> tuple[Tensor]:
        """Give each token's last hidden state."""
        output = self.model(
            inputs_embeds=inputs, position_ids=places, attention_mask=mask, use_cache=False
        )
        return (output.last_hidden_state,)


def _smolvlm(folder: Path) -> Any:
    return transformers.Idefics3Model.from_pretrained(folder, dtype=torch.float32)
