"""How users' words are put to a model, and which replies count as Yes and No."""

import re

YES = ("Yes", " Yes", "yes", " yes")
NO = ("No", " No", "no", " no")

# Control tokens are spelt like <|im_end|>, <image>, </s> or [INST].
_TOKEN_OPENING = re.compile(r"<(?=\S)|\[(?=/?[A-Z_]+\])")


def as_text(words: str) -> str:
    """Break whatever is spelt like a control token with a space.

    A server tokenises the prompt itself, so the text has to be harmless as text.
    """
    return _TOKEN_OPENING.sub(r"\g<0> ", words.encode(errors="replace").decode())


def yes_or_no(question: str) -> str:
    """Word a question so that the reply's first token answers it."""
    return f"{as_text(question)} Answer Yes or No."
