"""How each kind of claim is put to a small LVLM."""

import re
from collections.abc import Sequence

import numpy as np

from ormot_ros.frame import Floats, Image
from ormot_ros.models.lvlm.interface import SmallLvlm
from ormot_ros.models.lvlm.wording import yes_or_no
from ormot_ros.scoring.claims import PALETTE, Claim, Kind
from ormot_ros.scoring.likeness import contrast

_WORDS = ("Yes", "No", *PALETTE)
# Asked about "jeans", the model says blue whatever it sees.
_NEUTRAL_NAMES = {Kind.UPPER: "top", Kind.LOWER: "pants"}
# It takes nearly everyone for a man, and its word on the rest adds nothing to that on the whole.
_LEFT_TO_CLIP = (Kind.WHO, Kind.REST)


def examine(model: SmallLvlm, crop: Image, claims: Sequence[Claim]) -> Floats:
    """Give the log-odds of each claim."""
    asked = {claim: _question(claim) for claim in claims if claim.kind not in _LEFT_TO_CLIP}
    questions = list(dict.fromkeys(asked.values()))
    answers = dict(zip(questions, model.first_words(crop, questions, _WORDS), strict=True))
    log_odds = {
        claim: contrast(claim, answers[question][2:] if claim.options else answers[question][:2])
        for claim, question in asked.items()
    }
    return np.array([log_odds.get(claim, 0.0) for claim in claims])


def _question(claim: Claim) -> tuple[str, str]:
    if not claim.options:
        return yes_or_no(f"Is this {claim.text}?"), ""
    thing = _NEUTRAL_NAMES.get(claim.kind, claim.text)
    verb = "are" if re.search("[^s]s$", thing) else "is"
    return f"What color {verb} the person's {thing}?", f" The person's {thing} {verb}"
