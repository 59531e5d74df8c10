"""One rule for what a database cannot hold, applied to every query on SQLite and PostgreSQL alike.

In text, a NUL or half a surrogate pair becomes U+FFFD, and a number that is NaN becomes NULL. JSON keeps its
NULs, as a task's files may need them. There half a pair becomes U+FFFD, and NaN and Infinity become strings.
A search for a whole number that no column could hold finds nothing.
"""

import json
import math
import re
from collections.abc import Callable
from typing import Any

from apps.decoding import as_text

# In JSON's text. The group is what only looks like half a pair: an escaped backslash, or a whole pair.
HALF_A_PAIR = r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f].."


def mend_parameters(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    """One of Django's execute wrappers."""
    # Django minds the range of a number, but not that of a relation's key.
    if isinstance(params, list | tuple) and sql.startswith("SELECT"):
        params = [_comparable(value) for value in params]
    return execute(sql, map(_storable, params) if many else _storable(params), many, context)


def _comparable(value: Any) -> Any:
    too_large = isinstance(value, int) and not -(2**63) <= value < 2**63
    return (math.inf if value > 0 else -math.inf) if too_large else value


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, list):
        return list(map(_storable, value))
    if isinstance(value, tuple):
        return tuple(map(_storable, value))
    return None if isinstance(value, float) and value != value else value


class JsonAsText:
    """For a backend's operations."""

    def adapt_json_value(self, value: Any, encoder: type[json.JSONEncoder] | None) -> str:
        try:
            text = json.dumps(value, cls=encoder, allow_nan=False)
        except ValueError:
            text = json.dumps(json.loads(json.dumps(value, cls=encoder), parse_constant=str))
        return re.sub(HALF_A_PAIR, lambda found: found[1] or r"\ufffd", text) if r"\ud" in text else text
