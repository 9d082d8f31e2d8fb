"""Layers of 8 bits give the same answers as convolutions."""

from pathlib import Path

import numpy as np
import torch

from ormot_ros.models import openvino as compiler
from ormot_ros.models import pointwise
from ormot_ros.models.recipe import Recipe


def test_layers_become_convolutions_with_the_same_sums(monkeypatch):
    torch.manual_seed(0)
    layers = torch.nn.Sequential(torch.nn.Linear(32, 48), torch.nn.GELU(), torch.nn.Linear(48, 16))
    tokens = torch.randn(1, 20, 32).numpy()
    recipe = Recipe(
        "", Path(), lambda: layers, [tokens], [tokens.shape], lambda: [tokens], is_transformer=True
    )

    def convert(*, is_faster):
        monkeypatch.setattr(pointwise, "is_faster", lambda: is_faster)
        model = compiler._convert(recipe)
        kinds = [node.get_type_name() for node in model.get_ops()]
        network = compiler.openvino.compile_model(model, "CPU")
        return (kinds.count("MatMul"), kinds.count("Convolution")), network(tokens)[0]

    before, products = convert(is_faster=False)
    after, convolutions = convert(is_faster=True)
    assert (before, after) == ((2, 0), (0, 2))
    assert products.std() > 0.1
    np.testing.assert_allclose(convolutions, products, atol=0.02)
