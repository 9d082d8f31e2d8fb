"""Layers of 8 bits as convolutions, for x86 CPUs without VNNI.

There OpenVINO's matrix products run no faster in 8 bits than in 32, and its convolutions nearly
twice as fast. The sums are the same.
"""

from pathlib import Path
from typing import Any

from openvino import opset13 as ops

_TO_PLANES, _TO_TOKENS = [0, 3, 1, 2], [0, 2, 3, 1]


def is_faster() -> bool:
    """Tell whether this CPU is of that kind."""
    flags = Path("/proc/cpuinfo").read_text()
    return "avx2" in flags and "vnni" not in flags


def convolve(model: Any) -> None:
    """Replace each product of quantised tokens and quantised weights."""
    for node in model.get_ordered_ops():
        if node.get_type_name() == "MatMul" and _is_quantised_layer(node):
            tokens, weights = node.input_values()
            planes = ops.transpose(ops.unsqueeze(tokens, 1), _TO_PLANES)
            sums = ops.convolution(planes, _kernel(weights), [1, 1], [0, 0], [0, 0], [1, 1])
            node.output(0).replace(ops.squeeze(ops.transpose(sums, _TO_TOKENS), 1).output(0))


def _is_quantised_layer(product: Any) -> bool:
    kinds = [each.get_node().get_type_name() for each in product.input_values()]
    return kinds == ["FakeQuantize", "Multiply"] and bool(product.get_transpose_b())


def _kernel(weights: Any) -> Any:
    """Give weights, which are whole numbers times a scale for each row, with two more axes."""
    converted, scales = (each.get_node() for each in weights.get_node().input_values())
    whole = converted.input_value(0).get_node()
    numbers, scales = (ops.constant(each.get_data()[..., None, None]) for each in (whole, scales))
    return ops.multiply(ops.convert(numbers, "f32"), scales)
