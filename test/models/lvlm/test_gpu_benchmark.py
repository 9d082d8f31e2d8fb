import re
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import transformers

from benchmarks.random_lvlm import ARCHITECTURES, _tokenizer


def test_it_runs_at_tiny_size_with_no_download(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    command = [sys.executable, "-m", "benchmarks.gpu", "--tiny"]
    table = subprocess.check_output(command, cwd=Path(__file__).parents[3], encoding="utf-8")
    for target in ("60×", "2×", "20 ms"):
        assert re.search(rf"\| +\d[^|]*\| {target} +\|", table)
    assert int(re.search(r"(\d+) people", table)[1]) >= 20


@pytest.mark.parametrize(
    ("shape", "weights"),
    # The real 4B model's head is its embedding table, but steering needs the two apart.
    [("qwen2.5-vl-7b", 8_292_166_656), ("qwen3-vl-4b", 4_437_815_808 + 151_936 * 2560)],
)
def test_a_large_shape_has_as_many_weights_as_its_model(shape, weights):
    config, _ = ARCHITECTURES[shape](_tokenizer("")[0])
    with torch.device("meta"):
        model = transformers.AutoModelForImageTextToText.from_config(config)
    assert model.num_parameters() == weights
