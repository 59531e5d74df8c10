"""Cut a line of music into tokens. Each keeps the spaces after it, so their sizes add up to offsets."""

import re

from .limits import number

_QUOTED = r'(?<!\\)"(?>[^"\\]|\\.)*+"'
_DECORATION = r"![^!| ][^!|]{0,79}+!|\+[^+| ]{1,30}+\+"
_FIELD = r'\[[A-Za-z]:(?![|:])(?>"[^"]{0,200}+"|[^\[\]])*+\]'
NOT_NOTES = f"{_QUOTED}|{_DECORATION}|{_FIELD}|%.*"
_PASSES = r"[0-9]++(?>[,-][0-9]++)*+"

_KINDS = {
    "note": r"[A-Ga-g][,']*+[0-9/]*+|(?:\^\^?|__?|=)(?:[0-9]?/[0-9]?)?[A-Ga-g][,']*+[0-9/]*+|[zx][0-9/]*+",
    "barline": rf"(?:\.|:++|\[)?\|[|\]]*+:*+(?:{_PASSES})?|::++|\[{_PASSES}",
    "field": _FIELD,
    "chord": r"\[[^\[\]|%]{1,200}+\][0-9/]*+|\+(?>[_^=]?[A-G][,']*+[0-9/]*+){2,9}+\+",
    "quoted": _QUOTED,
    "decoration": _DECORATION,
    "tuplet": r"\([0-9]++(?::[0-9]*+){0,2}",
    "tie": r"\.?-",
    "slur": r"\.?\([,']?|\)",
    "broken": r">{1,3}|<{1,3}",
    "grace": r"\{[^{}|%]{0,200}+\}",
    "bars_rest": r"[ZX][0-9]*+",
    "overlay": r"&++",
    "comment": r"%.*",
    "layout": r"[ `$\\!]|y[0-9/]*+",
    "shorthand": r"[.~H-Wh-w]",
    "foreign": r'"[^|]*+|[0-9/]++|[^\x00-\x7f]++|.',
}
# findall gives plain strings, several times faster than match objects. Kinds are looked up once per spelling.
# The commonest tokens come first, in forms that match sooner.
_COMMON = r"[A-Ga-g][,']*+[0-9/]*+ *+|\|  *+|\) *+|\((?=[A-Ga-g])|- *+|\[V:\w++\] *+"
TOKEN = re.compile(f"{_COMMON}|(?:{'|'.join(_KINDS.values())}) *+")
_KIND = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))
_NOTE = re.compile(r"([_^=]*)([0-9]?/[0-9]?)?([A-Ga-gzx])([,']*)")
_LENGTH = re.compile(r"(/?)([0-9]*)")

ACCIDENTALS = {"^^": 2, "^": 1, "=": 0, "_": -1, "__": -2}
OCTAVES = 11  # of MIDI. A step counts letters from its lowest C
REST = -1


def kind_of(token: str) -> str:
    found = _KIND.match(token)
    return found.lastgroup or "foreign" if found else "foreign"


def pitch_at(text: str, at: int = 0) -> tuple[int | None, int | None]:
    """A note's step (None beyond MIDI's octaves) and its accidental."""
    found = _NOTE.match(text, at)
    if not found:
        return None, None
    sign, microtone, letter, octaves = found.groups()
    if letter in "zx":
        return REST, None
    step = "CDEFGABcdefgab".index(letter) + 7 * (5 + octaves.count("'") - octaves.count(","))
    return (step if 0 <= step < 7 * OCTAVES else None), 0 if microtone else ACCIDENTALS.get(sign)


def fraction(length: str) -> tuple[int, int]:
    """`3/` is 3/2 and `//` is 1/4. Either part may be 0."""
    above, below = 1, 1
    for slash, digits in _LENGTH.findall(length[:64]):
        if slash:
            below *= number(digits) if digits else 2
        elif digits:
            above = number(digits)
    return above, below
