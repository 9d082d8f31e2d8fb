"""Rows read straight from a model's file."""

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from ormot_ros.errors import OrmotError
from ormot_ros.models.tables import Tables


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_rows_are_those_that_were_saved(tmp_path, dtype):
    words = torch.randn(7, 5).to(dtype)
    save_file({"before": torch.ones(3), "words": words}, tmp_path / "model.safetensors")
    tables = Tables(tmp_path)
    assert tables.shape("words") == [7, 5]
    np.testing.assert_array_equal(tables.rows("words", [6, 0, 6]), words[[6, 0, 6]].float())


@pytest.mark.parametrize("kept_bytes", [0, 5, 30, -4])
def test_a_file_that_is_cut_off_is_named(tmp_path, kept_bytes):
    file = tmp_path / "model.safetensors"
    save_file({"words": torch.ones(7, 5)}, file)
    file.write_bytes(file.read_bytes()[:kept_bytes])
    with pytest.raises(OrmotError, match=r"model\.safetensors .* download it again"):
        Tables(tmp_path)
