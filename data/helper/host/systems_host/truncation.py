"""The dataset's rule for a result that is too long."""

import json
from bisect import bisect_right
from itertools import accumulate
from typing import Any

MOST_CHARACTERS = 200_000
NOTE = f"The result was cut at {MOST_CHARACTERS:,} characters. Ask for less, with a filter or a smaller page."


def truncate(result: Any) -> tuple[Any, bool]:
    """The result to send, and whether it was cut."""
    try:
        text = _text(result)
    except (TypeError, ValueError):  # Keys that are not text, say. The dataset lets these through.
        return result, False
    if len(text) <= MOST_CHARACTERS:
        return result, False
    if not isinstance(result, list):
        preview = text[:MOST_CHARACTERS]
        return {"_truncated": True, "_total_chars": len(text), "_note": NOTE, "_preview": preview}, True
    fitting = bisect_right(list(accumulate(len(_text(each)) for each in result)), MOST_CHARACTERS)
    notice = {"_truncated": True, "_returned": fitting, "_total": len(result), "_note": NOTE}
    return [*result[:fitting], notice], True


def _text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
