"""The SQL that only PostgreSQL understands. It needs no extension and no superuser."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Q
from django.db.models.expressions import RawSQL

LONGEST_WORD = 500  # characters, so that it fits the 2 KB of a lexeme
_WORDS = "tasks_words(heading || body)"
# A restore drops the tables and leaves the functions.
_SCHEMA = [
    # search.py cuts and folds the words, so none of PostgreSQL's parsers and dictionaries is wanted.
    f"""CREATE OR REPLACE FUNCTION tasks_words(words text) RETURNS tsvector
        IMMUTABLE STRICT LANGUAGE plpgsql AS $$
        DECLARE pieces text[] := array_remove(string_to_array(words, ' '), '');
        BEGIN
            IF words ~ '[^ ]{{250}}' THEN
                pieces := ARRAY(SELECT left(piece, {LONGEST_WORD}) FROM unnest(pieces) piece);
            END IF;
            RETURN array_to_tsvector(pieces);
        END $$""",
    # A search visits each matching row for its id, and is twice as quick if the bodies are stored apart.
    # PostgreSQL does that only for a row of over 2 KB. The ballast makes each one so, and packs to 26 bytes.
    "ALTER TABLE tasks_searchentry SET (toast_tuple_target = 256)",
    "ALTER TABLE tasks_searchentry ADD ballast text GENERATED ALWAYS AS (repeat(' ', 2048)) STORED",
    f"""CREATE INDEX tasks_index ON tasks_searchentry USING gin ({_WORDS})
        WITH (gin_pending_list_limit = 32768)""",
    # ANALYZE would cut 30,000 entries into words, again and again during an import, for no choice of plan.
    "ALTER INDEX tasks_index ALTER COLUMN 1 SET STATISTICS 0",
    # For a common word the planner would rather read the table, and cut every entry into words again.
    f"""CREATE OR REPLACE FUNCTION tasks_index_search(query tsquery) RETURNS bigint[] STABLE LANGUAGE sql
        SET enable_seqscan = off SET work_mem = '64MB' SET max_parallel_workers_per_gather = 0
        AS 'SELECT ARRAY(SELECT id FROM tasks_searchentry WHERE {_WORDS} @@ query)'""",
    "CREATE TABLE tasks_edition AS SELECT gen_random_uuid() AS stamp",
    """CREATE OR REPLACE FUNCTION tasks_new_edition() RETURNS trigger LANGUAGE plpgsql
       AS 'BEGIN UPDATE tasks_edition SET stamp = gen_random_uuid(); RETURN NULL; END'""",
    """CREATE TRIGGER tasks_edition AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON tasks_task
       EXECUTE FUNCTION tasks_new_edition()""",
]


def install_index(database: BaseDatabaseWrapper, tables: Sequence[str]) -> None:
    if "tasks_edition" not in tables:
        with database.cursor() as cursor:
            cursor.execute(";".join(_SCHEMA))  # all or none


def entries(terms: Sequence[tuple[str, bool]]) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT to_json(tasks_index_search(%s))::text", [_query(terms)])
        return json.loads(cursor.fetchone()[0])


def matching(terms: Sequence[tuple[str, bool]]) -> Q:
    return Q(entry__in=RawSQL("SELECT unnest(tasks_index_search(%s))", [_query(terms)]))


def _query(terms: Sequence[tuple[str, bool]]) -> str:
    return " & ".join(f"'{word[:LONGEST_WORD]}'{':*' * is_prefix}" for word, is_prefix in terms)


def after_batch() -> None:
    """Files the new words, which an insert only lists. It is most of the work, and holds up no writer."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT gin_clean_pending_list('tasks_index')")


@contextmanager
def bulk_writes() -> Iterator[None]:
    """Until the tables are measured again, every query is planned for their old size."""
    yield
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE tasks_task, tasks_taskrevision (id, task_id)")
