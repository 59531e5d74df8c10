"""Putting one engineer's edits on top of another's."""

from collections.abc import Mapping
from typing import Any

ABSENT = object()


def merged(base: Mapping[str, Any], mine: Mapping[str, Any], theirs: Mapping[str, Any]) -> dict[str, Any]:
    """Theirs, with whatever I changed from the base. Where both changed one value, it is mine."""
    result = {}
    for key in {**theirs, **mine}:
        was, my, their = (side.get(key, ABSENT) for side in (base, mine, theirs))
        if my == was:
            value = their
        elif isinstance(their, dict) and all(side is ABSENT or isinstance(side, dict) for side in (was, my)):
            value = merged({} if was is ABSENT else was, {} if my is ABSENT else my, their)
            if not value and {} not in (my, their):  # a table that was emptied on purpose stays
                value = ABSENT
        else:
            value = my
        if value is not ABSENT:
            result[key] = value
    return result
