"""Corrected constraints in a dataset's row, which has no column for most of them."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ValidationError

from apps.tasks.music import values
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.reading import KEY, constraints_of, overrides, with_overrides
from apps.tasks.specs import MusicSpec

FIELD = "constraints_json"  # in extra_info
COLUMNS = ("bpm", "meter", "voices")
SPELLINGS: dict[str, Callable[[Any], object]] = {
    "key": values.key,
    "meter": values.meter,
    "dynamics": lambda levels: values.dynamics(" ".join(levels)),
    "instruments": values.instruments,
    "opening_instrument": values.instrument,
}


def carried(spec: MusicSpec, changes: Mapping[str, Any]) -> tuple[MusicSpec, dict[str, Any]]:
    """The row with its own columns corrected, and the changes under which it is graded as before."""
    wanted, stated = constraints_of(spec, changes), overrides(changes)
    columns = {name: getattr(wanted, name) for name in COLUMNS if wanted.sources.get(name) == "person"}
    row = spec.model_copy(update=columns)
    # What a style suggests depends on those columns, so it is written out if they would change it.
    got = constraints_of(row, changes)
    for field in values.FIELDS:
        if getattr(got, field) != getattr(wanted, field):
            stated[field] = getattr(wanted, field), wanted.sources.get(field, "tag")
    return row, with_overrides({}, stated)


def write(changes: Mapping[str, Any]) -> str:
    return json.dumps(changes[KEY], sort_keys=True)


def read(spec: MusicSpec, text: object) -> dict[str, Any]:
    """The changes that a row's field stands for. Raises `values.Invalid`."""
    try:
        given = Constraints.model_validate_json(text if isinstance(text, str) else "", strict=True)
    except ValidationError:
        raise values.Invalid("It is not a JSON object of constraints.") from None
    stated = overrides({KEY: given.model_dump(exclude_unset=True)})
    for field, (value, source) in stated.items():
        if value is None:
            continue
        if field in values.MOST and not 1 <= value <= values.MOST[field]:
            raise values.Invalid(f"Its {field} must be from 1 to {values.MOST[field]:,}.")
        if isinstance(value, str) and "\0" in value:
            raise values.Invalid(f"Its {field} has a NUL character.")
        if field in SPELLINGS:
            stated[field] = SPELLINGS[field](value), source
    changes = with_overrides({}, stated)
    if conflicts := values.conflicts(constraints_of(spec, changes)):
        raise values.Invalid(" ".join(conflicts.values()))
    return changes
