"""Excel's formats for dates, times and durations."""

import calendar
import re
from collections.abc import Callable
from datetime import datetime, timedelta

from openpyxl.utils.datetime import WINDOWS_EPOCH

_FIELD = re.compile(r"y+|m+|d+|h+|s+|a{3,4}|\[(h+|m+|s+)\]")
_HALVES = ("am/pm", "a/p", "上午/下午")
_UNITS = {"h": 3600, "m": 60, "s": 1}
_LAST_DAY = 2_957_000


def is_date(tokens: list[str]) -> bool:
    return any(_FIELD.fullmatch(token.lower()) for token in tokens)


def shown(serial: float, tokens: list[str], epoch: datetime, literal: Callable[[str], str]) -> str | None:
    """None for a number that is no date, where Excel would show only ####."""
    lower = [token.lower() for token in tokens]
    fields = [at for at, token in enumerate(lower) if _FIELD.fullmatch(token)]
    letters = [lower[at].strip("[")[0] for at in fields]
    if serial < 0 or (serial > _LAST_DAY and int(serial) != 2_958_465):  # 9999-12-31 stands for "no end"
        return None
    decimals = [at for at, token in enumerate(lower) if token == "0" and at > fields[0]][:3]
    seconds, fraction = divmod(int(serial * 86_400 * 10 ** len(decimals) + 0.5), 10 ** len(decimals))
    # Excel counts a 29 February 1900, which never was.
    moment = epoch + timedelta(days=int(epoch == WINDOWS_EPOCH and serial < 60), seconds=seconds)

    out = [literal(token) for token in tokens]
    for at, digit in zip(decimals, str(fraction).zfill(len(decimals)), strict=False):
        out[at] = digit
    for at, token in enumerate(lower):
        if token in _HALVES:
            out[at] = token.upper().split("/")[moment.hour >= 12]
    hour = (moment.hour % 12 or 12) if any(token in _HALVES for token in lower) else moment.hour
    for count, at in enumerate(fields):
        token, letter = lower[at], letters[count]
        width = min(len(token), 2)
        is_minute = letters[max(0, count - 1)] == "h" or letters[count + 1 : count + 2] == ["s"]
        if token[0] == "[":
            out[at] = str(seconds // _UNITS[letter]).zfill(len(token) - 2)
        elif letter == "y":
            out[at] = str(moment.year)[0 if len(token) > 2 else 2 :]
        elif letter == "a":
            out[at] = ("星期" if len(token) == 4 else "") + "一二三四五六日"[moment.weekday()]
        elif letter in "md" and len(token) > 2:
            name = calendar.month_name[moment.month] if letter == "m" else calendar.day_name[moment.weekday()]
            out[at] = name[: {"mmm": 3, "ddd": 3, "mmmmm": 1}.get(token)]
        else:
            month = moment.minute if is_minute else moment.month
            out[at] = str({"m": month, "d": moment.day, "h": hour, "s": moment.second}[letter]).zfill(width)
    return "".join(out).strip()
