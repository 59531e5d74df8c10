"""Slices of rows as the bytes of a file, a slice at a time."""

import codecs
import io
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from apps.api.exporting.tables import Columns, Row
from apps.spreadsheets import as_csv

Slices = Iterable[list[Row]]
LINE_BREAKS = "\x85\u2028\u2029"  # JSON allows them in a string, but some readers end the line there


@dataclass(frozen=True)
class Format:
    label: str
    content_type: str
    write: Callable[[Columns, Slices], Iterator[bytes]]


def as_json(value: Any, indent: int | None = None) -> bytes:
    text = json.dumps(value, ensure_ascii=False, default=_moment, indent=indent)
    for character in LINE_BREAKS:
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text.encode(errors="backslashreplace")  # which for a lone surrogate is JSON's own escape


def _moment(value: datetime) -> str:
    return value.isoformat(timespec="microseconds")


def _json_lines(columns: Columns, slices: Slices) -> Iterator[bytes]:
    for rows in slices:
        yield b"".join(as_json({name: row[name] for name in columns}) + b"\n" for row in rows)


def _csv(columns: Columns, slices: Slices) -> Iterator[bytes]:
    yield as_csv([columns])
    for rows in slices:
        cells = ((row[name] for name in columns) for row in rows)
        plain = ((_moment(cell) if isinstance(cell, datetime) else cell for cell in row) for row in cells)
        yield as_csv(plain).removeprefix(codecs.BOM_UTF8)


def _parquet(columns: Columns, slices: Slices) -> Iterator[bytes]:
    import pyarrow.parquet  # slow to load

    types = {
        str: pyarrow.string(),
        int: pyarrow.int64(),
        float: pyarrow.float64(),
        bool: pyarrow.bool_(),
        datetime: pyarrow.timestamp("us", "UTC"),
        object: pyarrow.string(),
    }
    schema = pyarrow.schema({name: types[kind] for name, kind in columns.items()})
    nested = [name for name, kind in columns.items() if kind is object]
    sink = io.BytesIO()
    with pyarrow.parquet.ParquetWriter(sink, schema, compression="zstd") as writer:
        for rows in slices:
            flat = [
                row | {name: as_json(row[name]) for name in nested if row[name] is not None} for row in rows
            ]
            writer.write_table(pyarrow.Table.from_pylist(flat, schema))
            yield sink.getvalue()
            # The writer counts its own offsets, so what has been sent can go.
            sink.seek(0)
            sink.truncate()
    yield sink.getvalue()


FORMATS = {
    "jsonl": Format("JSON Lines", "application/jsonl; charset=utf-8", _json_lines),
    "parquet": Format("Parquet", "application/vnd.apache.parquet", _parquet),
    "csv": Format("CSV", "text/csv; charset=utf-8", _csv),
}
