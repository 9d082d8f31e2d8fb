"""Tells when a sentence is not English, and whether it asks for more than looks.

The models see a crop of one person, so they cannot answer for a place or a motion in any language.
"""

import re
import unicodedata

from ormot_ros.errors import OrmotError
from ormot_ros.language import spelling

# Spanish, Portuguese, French, Italian, German, Dutch, Polish, Swedish, Turkish and Russian, then
# Chinese, Japanese, Korean, Arabic and Hindi, where a word may be part of a longer run.
_GEOMETRY = re.compile(
    r"""\b(izquierd\w+|derech\w+|cerca(n\w+)?|lej(os|an\w+)|detr[aá]s|delante|enfrente|camin\w+
    |corriendo|acerc\w+|alej\w+|metros|s[ií]gueme|esquerd\w+|direit\w+|pr[oó]xim[oa]s?|perto|longe
    |atr[aá]s|frente|andando|correndo|gauche|droite?|proches?|pr[eè]s|loin|[eé]loign\w+|derri[eè]re
    |devant|march(e|ent|ant)|court|mètres?|moi|sinistra|destra|vicin\w+|lontan\w+|dietro|davanti
    |cammin\w+|corre|metri|seguimi|link(s|e[nr]?)|recht(s|e[nr]?)|n(ä|ae)ch?st\w+|n[aä]he|weit\w*
    |hinte[rn]|vor(ne?)?|neben|geht|l[aä]uft|steht|rennt|kommt|uhr|mir|dichtst\w+|achter|loopt
    |lew(o|ej)|praw(o|ej)|najbli\w+|v[aä]nster|h[oö]ger|närm\w+
    |sol(da|un)\w*|sağ\w*|yakın\w*|с?лев\w+|с?прав\w+|на(лево|право)|бли[жз]\w+|дал[её]\w+|сзади
    |позади|впереди|перед|ид[её]т|бежит|метр\w*|мной|aqu[ií]|ici|hier(her)?)\b
    |[左右近远遠米走跑站歩]|[前后後][面方边邊]|身[前后後]|[前後]の|後ろ|旁边|点钟|着我|왼|오른|가까|뒤|앞|걷
    |يسار|يمين|قرب|خلف|أمام|बा[एईय]|दा[एईयह]|पास|पीछे|सामने""",
    re.VERBOSE,
)
_STOP = re.compile(
    r"""^(alto|par[ae]r?|det[eé]nte|basta|espera|deja[ ]de|no[ ](me[ ])?sigas|não|arr[eê]te[zr]?|ne
    |annul\w+|cancel(ar?|la)|ferm(o|a|ati)|smetti|non|stopp|anhalten|h[oö]r[ ]auf|abbrechen|warte
    |bleib|стоп|стой|хватит|отмена|не)\b|\bnicht([ ]mehr)?([ ]folgen)?$
    |停|别|不要|取消|止ま|やめ|ストップ|멈|정지|그만|توقف|रुक""",
    re.VERBOSE,
)
_SMALL_WORDS = re.compile(
    "el|la|los|las|un|una|de|del|con|en|al|que|le|les|une|du|des|avec|au|qui|il|lo|di|che|col|os"
    "|uma|com|da|der|die|das|den|dem|ein|eine|einen|mit|und|het|een"
)
_ENGLISH = frozenset(
    ("the", "with", "who", "is", "wearing", "follow", "find", "and", "woman", "people", "stop")
)


def is_foreign(line: str) -> bool:
    """Tell whether a line is in another language. One with foreign geometry in it counts."""
    said = re.findall(r"[^\W\d_]+", line)
    letters = "".join(said)
    if 2 * sum("LATIN" not in unicodedata.name(c, "") for c in letters) > len(letters):
        return True
    unknown = [word for word in said if not spelling.is_english(spelling.mended(word))]
    if any(map(_GEOMETRY.search, unknown)) or (_STOP.search(line) and len(said) == 1):
        return True
    if _ENGLISH.intersection(spelling.mended(line).split()):
        return False
    small = sum(bool(_SMALL_WORDS.fullmatch(word)) for word in said)
    strange = sum(word not in spelling.KNOWN for word in said)
    signs = small or not letters.isascii() or len(unknown) > 2 or _GEOMETRY.search(line)
    return bool(signs or _STOP.search(line)) and 2 * strange >= len(said) + (not unknown)


def means_stop(line: str) -> bool:
    """Tell whether a foreign line calls the robot off."""
    return bool(_STOP.search(line.lstrip("¡¿")))


def refuse_geometry(line: str) -> None:
    """Refuse a foreign line that speaks of a place or a motion."""
    if found := _GEOMETRY.search(line):
        raise OrmotError(
            f'places and motions such as "{found[0]}" are understood only in English; '
            'say for example "the woman in red on your left"'
        )
