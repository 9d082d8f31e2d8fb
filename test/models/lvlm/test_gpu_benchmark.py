import re
import subprocess
import sys
from pathlib import Path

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


def test_the_large_shape_has_as_many_weights_as_qwen25_vl_7b():
    config, _ = ARCHITECTURES["qwen2.5-vl-7b"](_tokenizer("")[0])
    with torch.device("meta"):
        model = transformers.AutoModelForImageTextToText.from_config(config)
    assert model.num_parameters() == 8_292_166_656
