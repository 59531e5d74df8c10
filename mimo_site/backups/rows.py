"""A table as JSON Lines, with one array for each row.

Rows go in by plain SQL, so no default, `auto_now` or signal touches them. A JSON column travels as its text,
which keeps the order of its keys, its numbers' spelling, and `null` apart from NULL.
"""

import base64
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import connection, connections, models
from django.db.models.functions import Cast

from apps.decoding import NOT_TEXT
from apps.sandboxes.box import MIB

Model = type[models.Model]

READ_AT_ONCE = 100
# A session's key signs its holder in, and is worth nothing under another secret key.
LEFT_OUT = {"sessions.session"}
# An escaped backslash and a whole surrogate pair come first, so that neither is taken for what follows.
ESCAPES = re.compile(
    r"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\u0000|\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE
)


def tables(apps: Apps) -> dict[str, Model]:
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy and model._meta.label_lower not in LEFT_OUT
    }


def fields_of(model: Model) -> dict[str, models.Field]:
    return {field.name: field for field in model._meta.local_concrete_fields if not field.generated}


def dump(model: Model) -> Iterator[bytes]:
    columns = [
        Cast(name, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for name, field in fields_of(model).items()
    ]
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode
    for row in model._base_manager.order_by().values_list(*columns).iterator(READ_AT_ONCE):
        yield encode(row).encode() + b"\n"


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def load(model: Model, names: list[str], lines: Iterable[bytes], altered: Counter[str]) -> Iterator[int]:
    """Yields the size of each batch. `altered` counts the values that this database could not take as is."""
    fields = [fields_of(model)[name] for name in names]
    readers = [_reader(field, altered) for field in fields]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = (
        f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(names))})"
    )
    for batch in _batches(lines):
        rows = [
            [None if value is None else read(value) for read, value in zip(readers, row, strict=True)]
            for row in map(json.loads, batch)
        ]
        with connection.cursor() as cursor:
            cursor.executemany(insert, rows)
        yield len(rows)


def _batches(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        if (size := size + len(line)) > MIB:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _reader(field: models.Field, altered: Counter[str]) -> Callable[[Any], Any]:
    database = connections[connection.alias]  # the proxy is slow for millions of values
    is_json = isinstance(field, models.JSONField)
    longest = field.max_length if isinstance(field, models.CharField | models.FileField) else None

    def fit(text: str) -> str:
        """SQLite stores a NUL, half a surrogate pair in JSON, and text over its column's length."""
        if is_json:
            fitted = ESCAPES.sub(lambda found: r"\ufffd" if found[1] else found[0], text)
        else:
            fitted = NOT_TEXT.sub("\ufffd", text)[:longest]
        if fitted != text:
            altered[f"{field.model._meta.label_lower}.{field.name}"] += 1
        return fitted

    is_strict = database.vendor == "postgresql"

    def read(value: Any) -> Any:
        if is_strict and isinstance(value, str):
            value = fit(value)
        return value if is_json else field.get_db_prep_save(field.to_python(value), database)

    return read
