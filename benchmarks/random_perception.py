"""RF-DETR Small, CLIP, SigLIP 2 and ResNet-50 with random weights, saved for the engine."""

import json
import string
from pathlib import Path
from typing import Any

import open_clip
import torch
import transformers
from safetensors.torch import save_model
from sentencepiece import SentencePieceTrainer

# Its constructors take more than their annotations admit.
tf: Any = transformers

PEOPLE_PER_TILE = 5
_SIZE = (0.14, 0.6)


def save_detector(folder: Path, *, tiny: bool) -> str:
    """Save a detector that finds a row of people in every tile, whatever it shows."""
    side, width = (128, 24) if tiny else (512, 384)
    backbone = tf.RfDetrDinov2Config(
        hidden_size=width,
        num_attention_heads=6,
        image_size=side,
        patch_size=16,
        num_windows=2,
        out_indices=[3, 6, 9, 12],
    )
    small: dict[str, Any] = {"d_model": 64, "decoder_ffn_dim": 64, "num_queries": 20}
    config = tf.RfDetrConfig(
        backbone_config=backbone,
        decoder_n_points=2,
        id2label={index: "person" if index == 1 else str(index) for index in range(91)},
        **(small if tiny else {}),
    )
    torch.manual_seed(0)
    model = tf.AutoModelForObjectDetection.from_config(config).eval()
    _steer(model, side)
    tf.logging.disable_progress_bar()
    model.save_pretrained(folder)
    tf.RfDetrImageProcessor(size={"height": side, "width": side}).save_pretrained(folder)
    return str(folder)


def save_clip(folder: Path, *, tiny: bool) -> str:
    """Save a CLIP that reads all texts alike, and so leaves the verdict to the LVLM."""
    config = open_clip.get_model_config("ViT-B-32-quickgelu")
    if tiny:
        for tower in ("vision_cfg", "text_cfg"):
            config[tower] |= {"layers": 1, "width": 64}
    torch.manual_seed(0)
    model = open_clip.CLIP(**config)
    torch.nn.init.zeros_(model.ln_final.weight)
    torch.nn.init.ones_(model.ln_final.bias)
    folder.mkdir(parents=True, exist_ok=True)
    save_model(model, str(folder / "open_clip_model.safetensors"))
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": config}))
    return str(folder)


def save_siglip(folder: Path, *, tiny: bool) -> str:
    """Save a SigLIP 2 B/16 whose vocabulary is single letters."""
    tower = {"hidden_size": 48, "intermediate_size": 48, "num_hidden_layers": 1} if tiny else {}
    config = tf.SiglipConfig(text_config=tower | {"vocab_size": 64}, vision_config=tower)
    torch.manual_seed(0)
    tf.logging.disable_progress_bar()
    tf.SiglipModel(config).save_pretrained(folder)
    tf.SiglipImageProcessor().save_pretrained(folder)
    SentencePieceTrainer.train(
        sentence_iterator=iter([string.ascii_lowercase]),
        model_prefix=str(folder / "tokenizer"),
        model_type="char",
        pad_id=3,
        minloglevel=2,
    )
    return str(folder)


def save_resnet(folder: Path, *, tiny: bool) -> str:
    """Save a ResNet-50."""
    small: dict[str, Any] = {"hidden_sizes": [16, 512, 16, 16]}
    torch.manual_seed(0)
    tf.logging.disable_progress_bar()
    tf.ResNetModel(tf.ResNetConfig(**(small if tiny else {}))).save_pretrained(folder)
    tf.ConvNextImageProcessor().save_pretrained(folder)
    return str(folder)


@torch.no_grad()
def _steer(model: Any, side: int) -> None:
    # Blind to the picture, the encoder always proposes the same places.
    next(each for each in model.modules() if isinstance(each, torch.nn.Conv2d)).weight.zero_()

    queries, people = model.model.query_feat.weight, slice(PEOPLE_PER_TILE)
    direction = torch.randn_like(queries[0]).sign()
    queries[:], queries[people] = -100 * direction, 100 * direction
    model.class_embed.weight.zero_()
    model.class_embed.weight[1] = 16 * direction / len(direction)

    shifts = model.model.reference_point_embed.weight.zero_()
    proposed = model(torch.zeros(1, 3, side, side)).pred_boxes[0, people]
    centres = torch.full((PEOPLE_PER_TILE, 2), 0.5)
    centres[:, 0] = torch.linspace(0.17, 0.83, PEOPLE_PER_TILE)
    shifts[people, :2] = (centres - proposed[:, :2]) / proposed[:, 2:]
    shifts[people, 2:] = (torch.tensor(_SIZE) / proposed[:, 2:]).log()
