"""Track the people that a sentence refers to, all the way round a 360° camera."""

from pkgutil import extend_path

# The generated `msg` and `srv` packages are installed elsewhere, and a checkout would hide them.
__path__ = extend_path(__path__, __name__)
