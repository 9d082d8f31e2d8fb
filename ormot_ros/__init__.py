"""Track the people that a sentence refers to, all the way round a 360° camera."""

import os
from pkgutil import extend_path

# The generated `msg` and `srv` packages are installed elsewhere, and a checkout would hide them.
__path__ = extend_path(__path__, __name__)

# NumPy's and torch's threads spin while they wait for work, which takes cores from the models.
# Both read these once, on import.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
