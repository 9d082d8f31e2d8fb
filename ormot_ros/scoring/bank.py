"""Ordinary descriptions of people, against which a phrase's fit is measured.

A cosine alone says as much about the wording and the picture's quality as about the person. Whoever
a phrase is true of fits it about as well as they fit the best of these.
"""

from itertools import product

_WHO = ("a man", "a woman")
_COLOURS = (
    *("black", "white", "gray", "red", "blue", "green"),
    *("yellow", "brown", "orange", "pink", "purple", "beige"),
)
_TOPS = ("shirt", "jacket", "sweater", "coat")
_DETAILS = (
    *(f"in {colour} trousers" for colour in ("black", "white", "gray", "blue", "beige")),
    *("in jeans", "in shorts", "in a skirt", "in a dress", "in a suit", "in a hoodie"),
    *("in a t-shirt", "in a striped top", "in dark clothes", "in light clothes", "in a hat"),
    *("with glasses", "with long hair", "with short hair", "with gray hair", "with blond hair"),
    *("with a backpack", "with a handbag", "with a shopping bag", "holding a phone"),
    *("walking", "standing", "sitting", "seen from behind"),
)
_PLAIN = ("a person", *_WHO, "a child", "an old person", "a pedestrian")


def caption(phrase: str) -> str:
    """Word a phrase for the encoder."""
    return f"a photo of {phrase}."


BANK = tuple(
    map(
        caption,
        (
            *_PLAIN,
            *(f"{who} {detail}" for who, detail in product(_WHO, _DETAILS)),
            *(f"{who} in a {colour} {top}" for who, colour, top in product(_WHO, _COLOURS, _TOPS)),
        ),
    )
)
