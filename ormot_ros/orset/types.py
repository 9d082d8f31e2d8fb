"""The paper's three types of description."""

import re
from typing import Literal, TypeAlias, get_args

from ormot_ros.evaluation.annotations import Annotation

DescriptionType: TypeAlias = Literal["appearance", "action", "omnidirectional"]
TYPES: tuple[DescriptionType, ...] = get_args(DescriptionType)

_CUES = {
    "appearance": r"wear\w*|dress\w*|\w*shirts?|\w*coats?|jackets?|trousers|pants|jeans|shorts"
    r"|skirts?|shoes|hats?|caps?|glasses|hair\w*|beard\w*|clothes|clothing|bags?|backpacks?"
    r"|black|white|gr[ae]y|red|orange|yellow|green|blue|purple|pink|brown|tall|young|old|elderly",
    "action": r"(?!wearing|clothing|building|ceiling|\w*thing|during|string)\w{3,}ing|going"
    r"|(walk|run|stand|sit|enter|leave|push|pull|open|turn|move|talk|wait|order|hold|ride)s?"
    r"|(walk|enter|push|pull|open|turn|talk|wait|order)ed|go|goes|went|carry|carries",
    "omnidirectional": r"edges?|seam|o['’]?clock|field[ -]of[ -]view|(dis|re)appear\w*"
    r"|(counter|anti)?-?clockwise|behind the (camera|robot)|straight (road|line|path)",
}


def types_of(annotation: Annotation) -> tuple[str, ...]:
    """Give the types that a file states, or else those that its wording suggests."""
    if annotation.types:
        return tuple(name for name in TYPES if name in annotation.types)
    text = annotation.description
    return tuple(name for name in TYPES if re.search(rf"\b({_CUES[name]})\b", text, re.IGNORECASE))
