"""A cell's value as Excel shows it under a number format, in English and with a decimal point."""

import math
import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache

from openpyxl.utils.datetime import WINDOWS_EPOCH, to_excel

from apps.previews.formats import date_formats

_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|g/通用格式|am/pm|a/p|上午/下午|e[+-]|y+|m+|d+|h+|s+|a{3,4}|.',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)\]")
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TESTS |= {"=": operator.eq, "<>": operator.ne}
_DIGITS = ("0", "#", "?")
_GENERAL = ("general", "g/通用格式", "@")
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


@cache
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].split("-")[0]
    if token[0] in "[_*":  # a colour, a condition or padding
        return ""
    return token.strip('"') if token[0] == '"' else token.removeprefix("\\")


def general(value: float) -> str:
    """Excel keeps 15 digits."""
    return f"{value:.15g}".upper()


def shown(value: object, code: str, epoch: datetime = WINDOWS_EPOCH) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date | time | timedelta):
        value = to_excel(value, epoch)
    sections = _sections(code)
    if not isinstance(value, int | float):
        if "@" not in sections[-1]:
            return str(value)
        return "".join(str(value) if token == "@" else _literal(token) for token in sections[-1])
    if not math.isfinite(value):
        return "#NUM!"
    tokens, signed = _choose([each for each in sections[:3] if "@" not in each] or [["General"]], value)
    if any(token.lower() in _GENERAL for token in tokens):
        size = abs(value)
        digits = general(size if size >= 1e10 else float(f"{size:.10g}"))
        text = "".join(digits if token.lower() in _GENERAL else _literal(token) for token in tokens)
    elif date_formats.is_date(tokens):
        return date_formats.shown(value, tokens, epoch, _literal) or general(value)
    else:
        text = _number(Decimal(general(abs(value))), tokens)
    return ("-" if signed and value < 0 and re.search("[1-9]", text) else "") + text.strip()


def _choose(sections: list[list[str]], value: float) -> tuple[list[str], bool]:
    """The section for this value, and whether a minus sign is still to be added."""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in sections]
    if any(conditions):
        for tokens, condition in zip(sections, conditions, strict=True):
            if not condition or _TESTS[condition[1]](value, float(condition[2])):
                only_negative = condition and condition[1] in ("<", "<=") and float(condition[2]) <= 0
                return tokens, not only_negative
        return ["General"], True
    if value < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if value == 0 and len(sections) > 2 else 0], True


def _number(size: Decimal, tokens: list[str]) -> str:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return "".join(map(_literal, tokens))
    if "/" in tokens and tokens.index("/") - 1 in places:
        return _fraction(size, tokens, places[0])
    size *= 100 ** tokens.count("%")
    mark = next((at for at, token in enumerate(tokens) if token.lower() in ("e+", "e-")), None)
    if mark is None:
        return _fixed(size, tokens)
    head = tokens[:mark]
    point = head.index(".") if "." in head else mark
    width, decimals = max(1, sum(at < point for at in places)), sum(point < at < mark for at in places)
    power = size.adjusted() // width * width if size else 0
    if _rounded(size.scaleb(-power), decimals) >= 10**width:
        power += width
    sign = "-" if power < 0 else tokens[mark][1].strip("-")
    return f"{_fixed(size.scaleb(-power), head)}E{sign}{_fixed(Decimal(abs(power)), tokens[mark + 1 :])}"


def _rounded(size: Decimal, decimals: int) -> Decimal:
    return size.quantize(Decimal(1).scaleb(-decimals), context=_WIDE)


def _fixed(size: Decimal, tokens: list[str]) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole = [at for at in range(point) if tokens[at] in _DIGITS]
    decimals = [at for at in range(point, len(tokens)) if tokens[at] in _DIGITS]
    out = [_literal(token) for token in tokens]
    grouped = False
    for at, token in enumerate(tokens):
        if token == "," and at and (tokens[at - 1] in _DIGITS or tokens[at - 1] == ","):
            out[at] = ""
            if whole and at < whole[-1]:
                grouped = True
            else:
                size /= 1000
    before, _, after = f"{_rounded(size, len(decimals)):f}".partition(".")

    significant = len(after.rstrip("0"))
    for count, at in enumerate(decimals):
        out[at] = after[count] if count < significant or tokens[at] == "0" else ""
    least = next((len(whole) - count for count, at in enumerate(whole) if tokens[at] == "0"), 0)
    digits = [
        digit + ("," if grouped and count and count % 3 == 0 else "")
        for count, digit in enumerate(reversed(before.lstrip("0").zfill(least)))
    ]
    for count, at in enumerate(reversed(whole)):
        out[at] = "".join(reversed(digits[count : None if at == whole[0] else count + 1]))
    if not whole and decimals:
        out[point] = "".join(reversed(digits)) + "."
    return "".join(out)


def _fraction(size: Decimal, tokens: list[str], first: int) -> str:
    slash = end = tokens.index("/")
    while end + 1 < len(tokens) and (tokens[end + 1] in _DIGITS or tokens[end + 1].isdecimal()):
        end += 1
    below = "".join(tokens[slash + 1 : end + 1])
    if below.isdecimal() and int(below):
        top, bottom = int(_rounded(size * int(below), 0)), int(below)
    else:
        top, bottom = Fraction(size).limit_denominator(max(1, 10 ** len(below) - 1)).as_integer_ratio()
    mixed = any(token not in _DIGITS for token in tokens[first:slash])
    whole, top = divmod(top, bottom) if mixed else (0, top)
    text = f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)
    return "".join([*map(_literal, tokens[:first]), text, *map(_literal, tokens[end + 1 :])])
