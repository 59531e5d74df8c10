"""Queries that look into JSON kept as text, and that give rows in SQLite's order where none is asked for."""

from typing import Any

from django.db.backends.postgresql import compiler
from django.db.models import Func, JSONField, Value
from django.db.models.fields.json import HasKeyLookup, KeyTransform

from mimo_site.postgres.ordering import oldest_first
from mimo_site.storable import HALF_A_PAIR


class Parsed(Func):
    """Without the escapes for which jsonb would refuse the whole value."""

    template = r"regexp_replace(%(expressions)s, '\1', 'g')::jsonb"

    def __init__(self, text: Any) -> None:
        super().__init__(text, Value(HALF_A_PAIR + r"|\\u0000"), output_field=JSONField())


def _on_parsed(node: Any) -> Any:
    copy = node.copy()
    inner, *rest = node.get_source_expressions()
    copy.set_source_expressions(
        [_on_parsed(inner) if isinstance(inner, KeyTransform) else Parsed(inner), *rest]
    )
    return copy


class ParsingJson:
    def compile(self, node: Any) -> Any:
        looks_inside = isinstance(node, KeyTransform | HasKeyLookup)
        return super().compile(_on_parsed(node) if looks_inside else node)  # type: ignore[misc]


class SQLCompiler(ParsingJson, compiler.SQLCompiler):
    def execute_sql(self, *args: Any, **kwargs: Any) -> Any:
        """SQLite gives rows oldest first. PostgreSQL would move each to the end when it is updated."""
        query = self.query
        if (
            query.model
            and query.default_ordering
            and not (query.order_by or query.model._meta.ordering or query.is_sliced)
            and not (query.distinct or query.group_by or query.combinator)
        ):
            self.query = query.clone()
            self.query.add_ordering(*oldest_first(query.model))
        return super().execute_sql(*args, **kwargs)


class SQLUpdateCompiler(ParsingJson, compiler.SQLUpdateCompiler):
    pass


class SQLDeleteCompiler(ParsingJson, compiler.SQLDeleteCompiler):
    pass


class SQLAggregateCompiler(ParsingJson, compiler.SQLAggregateCompiler):
    pass


SQLInsertCompiler = compiler.SQLInsertCompiler
