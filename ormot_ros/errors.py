"""The one error that users are meant to see."""


class OrmotError(Exception):
    """A failure whose message is one line that names the cause and, where there is one, the fix."""


def memory_advice(error: BaseException) -> str | None:
    """Say what to do if an error, from whichever library, means that memory has run out."""
    words = ("bad_alloc", "failed to allocate", "allocate memory", "failed to map segment")
    if isinstance(error, MemoryError) or any(each in str(error).lower() for each in words):
        return "the machine ran out of memory; the cpu profile needs 2 GB, and 6 GB on first use"
    return None
