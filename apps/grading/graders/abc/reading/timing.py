"""The values of the M:, L:, Q: and P: fields. Each reader gives None for one that is not ABC."""

import re
from fractions import Fraction

from . import limits, tokens

_METER = re.compile(r"\(?([0-9]++(?>\+[0-9]++)*+)\)?/([0-9]++)")
_UNIT = re.compile(r"([0-9]++)(?:/([0-9]++))?")
_BPM = r"([0-9]{1,4}(?:\.[0-9]{1,6})?)(?![0-9/])"
_TEMPO = re.compile(rf"(?<![0-9/])((?:[0-9]{{1,4}}/[0-9]{{1,4}} *+){{1,4}})= *+{_BPM}")
_OLD_TEMPO = re.compile(rf"[CL]([0-9/]{{0,5}}) *+= *+{_BPM}")
_BARE_TEMPO = re.compile(rf"{_BPM}(?![^=]*+=)")


def meter_of(value: str) -> tuple[int, int] | None:
    value = value.replace(" ", "")
    if named := {"C": (4, 4), "C|": (2, 2), "none": (0, 4), "": (0, 4)}.get(value):
        return named
    if found := _METER.match(value):
        beats, unit = sum(map(limits.number, found[1].split("+"))), limits.number(found[2])
        if beats and unit:
            return beats, unit
    return None


def unit_of(value: str) -> tuple[int, int] | None:
    if found := _UNIT.fullmatch(value.replace(" ", "")):
        above, below = limits.number(found[1]), limits.number(found[2] or "1")
        if above and below:
            return above, below
    return None


def unquoted(value: str) -> str:
    return re.sub(r'"[^"]*"', "", value).strip()


def tempo_of(value: str, unit: Fraction) -> tuple[float, Fraction | None] | None:
    """Beats in a minute, and the beat in whole notes if it is given."""
    value = unquoted(value)
    if found := _OLD_TEMPO.match(value):
        beats, bpm = [tokens.fraction(found[1])], float(found[2])
    elif found := _TEMPO.search(value):
        beats, bpm = [tokens.fraction(beat) for beat in found[1].split()], float(found[2])
        unit = Fraction(1)
    elif found := _BARE_TEMPO.match(value):
        beats, bpm = [], float(found[1])
    else:
        return None
    if not bpm or not all(above and below for above, below in beats):
        return None
    return bpm, unit * sum(Fraction(*beat) for beat in beats) if beats else None


def order_of(value: str) -> str | None:
    """`(AB)2C` is ABABC."""
    value = value.replace(".", "").replace(" ", "")
    if not re.fullmatch(r"[A-Z(][A-Z0-9()]*+", value):
        return None
    groups, last = [""], ""
    for sign in re.findall(r"[0-9]+|.", value):
        if sign == "(":
            groups.append("")
            last = ""
        elif sign == ")" and len(groups) == 1:
            return None
        elif sign.isdigit():
            groups[-1] += last * min(limits.number(sign) - 1, limits.PART_LIMIT)
        else:
            last = groups.pop() if sign == ")" else sign
            groups[-1] += last
        if len(groups[-1]) > limits.PART_LIMIT:
            raise limits.Refusal(f"This order is past the limit of {limits.PART_LIMIT:,} parts. Shorten it.")
    return groups[0] if len(groups) == 1 else None
