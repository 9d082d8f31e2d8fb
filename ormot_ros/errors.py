"""The one error that users are meant to see."""


class OrmotError(Exception):
    """A failure whose message is one line that names the cause and, where there is one, the fix."""
