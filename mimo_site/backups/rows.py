"""A table as JSON Lines, with one array for each row.

Rows go in by plain SQL, so no default, `auto_now` or signal touches them. A JSON column travels as its text,
which keeps the order of its keys, its numbers' spelling, and `null` apart from NULL.
"""

import base64
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import connection, connections, models
from django.db.models.functions import Cast

from apps.sandboxes.box import MIB
from mimo_site.postgres.ordering import oldest_first

Model = type[models.Model]

READ_AT_ONCE = 100
# A session's key signs its holder in, and is worth nothing under another secret key.
LEFT_OUT = {"sessions.session"}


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
    # SQLite keeps rows in the order in which they came, and gives them so when none is asked for.
    order = [] if connection.vendor == "sqlite" else oldest_first(model)
    for row in model._base_manager.order_by(*order).values_list(*columns).iterator(READ_AT_ONCE):
        yield encode(row).encode() + b"\n"


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def load(model: Model, names: list[str], lines: Iterable[bytes], altered: Counter[str]) -> Iterator[int]:
    """Yields the size of each batch. `altered` counts the texts with a NUL, which the backends replace."""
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
    batch: list[bytes] = []
    size = 0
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

    def read(value: Any) -> Any:
        if isinstance(value, str) and "\0" in value:
            altered[f"{field.model._meta.label_lower}.{field.name}"] += 1
        return value if is_json else field.get_db_prep_save(field.to_python(value), database)

    return read
