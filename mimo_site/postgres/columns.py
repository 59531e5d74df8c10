"""Columns that hold, order and compare values as SQLite's do, so that a store can move between the two.

Text has no length limit, and is ordered by code point whatever the server's locale. Integers have 64 bits.
JSON is text: jsonb would sort its keys, respell its numbers and refuse a NUL.
"""

from typing import Any, Self

from django.db.backends.postgresql import base, operations, schema

from mimo_site.storable import JsonAsText

_TEXT = ("CharField", "FileField", "JSONField", "SlugField")
_INTEGERS = ("IntegerField", "PositiveIntegerField", "PositiveSmallIntegerField", "SmallIntegerField")
TYPES = base.DatabaseWrapper.data_types | dict.fromkeys(_TEXT, "text") | dict.fromkeys(_INTEGERS, "bigint")
# The column's side of such a comparison folds only ASCII, so the value's side must too.
OPERATORS = {
    name: sql.replace("UPPER(%s)", 'UPPER(%s COLLATE "C")')
    for name, sql in base.DatabaseWrapper.operators.items()
}


class Operations(JsonAsText, operations.DatabaseOperations):
    compiler_module = "mimo_site.postgres.compiler"

    def integer_field_range(self, internal_type: Any) -> tuple[int, int]:
        return 0 if internal_type.startswith("Positive") else -(2**63), 2**63 - 1


class SchemaEditor(schema.DatabaseSchemaEditor):
    def __enter__(self) -> Self:
        """Django may think for long between a migration's statements. A restore has no limit at all."""
        super().__enter__()
        with self.connection.cursor() as cursor:
            cursor.execute(
                "SELECT set_config(name, '10min', true) FROM pg_settings "
                "WHERE name = 'idle_in_transaction_session_timeout' AND setting <> '0'"
            )
        return self

    def _iter_column_sql(self, column_db_type: str, *rest: Any) -> Any:
        collated = 'text COLLATE "C"' if column_db_type == "text" else column_db_type
        return super()._iter_column_sql(collated, *rest)  # type: ignore[misc]

    def _alter_column_type_sql(
        self,
        model: Any,
        old_field: Any,
        new_field: Any,
        new_type: str,
        old_collation: Any,
        new_collation: Any,
    ) -> Any:
        return super()._alter_column_type_sql(  # type: ignore[misc]
            model, old_field, new_field, new_type, old_collation, "C" if new_type == "text" else new_collation
        )

    def _create_like_index_sql(self, model: Any, field: Any) -> None:
        """In this collation the plain index serves LIKE too."""
