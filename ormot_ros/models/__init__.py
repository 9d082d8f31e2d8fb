"""Wrappers round the neural networks: the only code that imports torch.

On a CPU, the default models import it only to be compiled. After that they need NumPy and OpenVINO.
"""

import logging
import os
import sys

# Unasked, transformers and bitsandbytes download kernels from the hub and run their code. On a GPU
# that is offline, the model then fails to load.
os.environ["USE_HUB_KERNELS"] = "NO"
sys.modules["kernels"] = None  # type: ignore[assignment]
logging.getLogger("bitsandbytes.backends.cpu").setLevel(logging.ERROR)
