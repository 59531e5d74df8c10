"""Finding tasks by their words. This is the only module with SQL for one kind of database."""

import re
import string
import unicodedata
from typing import Any

from django.db import connection, connections
from django.db.models import Q
from django.db.models.expressions import RawSQL

from apps.tasks.models import SearchEntry

MAX_QUERY_CHARACTERS = 200

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"  # kana, Han and Hangul
_PIECE = re.compile(f"([{_UNSPACED}]+)|([^\\W_{_UNSPACED}]+)")
_ACCENT = re.compile("[\u0300-\u036f]")
_SEPARATORS = str.maketrans(dict.fromkeys(string.punctuation + "".join(map(chr, [*range(32), 127])), " "))

# Words are cut and folded here, so the index needs no positions and the plainest tokenizer.
_INDEX = [
    """CREATE VIRTUAL TABLE IF NOT EXISTS tasks_index USING fts5(heading, body, content='tasks_searchentry',
       content_rowid='id', tokenize='ascii', detail=column, columnsize=0, prefix='2')""",
    """CREATE TRIGGER IF NOT EXISTS tasks_index_insert AFTER INSERT ON tasks_searchentry BEGIN
       INSERT INTO tasks_index(rowid, heading, body) VALUES (new.id, new.heading, new.body); END""",
    """CREATE TRIGGER IF NOT EXISTS tasks_index_delete AFTER DELETE ON tasks_searchentry BEGIN
       INSERT INTO tasks_index(tasks_index, rowid, heading, body)
       VALUES ('delete', old.id, old.heading, old.body); END""",
]


def install_index(using: str, **signal: Any) -> None:
    """Runs after every migration, because SQLite loses a table's triggers when Django alters the table."""
    database = connections[using]
    if database.vendor == "sqlite" and SearchEntry._meta.db_table in database.introspection.table_names():
        with database.cursor() as cursor:
            for statement in _INDEX:
                cursor.execute(statement)


def entry(heading: str, body: str) -> SearchEntry:
    return SearchEntry(heading=f" {' '.join(_words(heading))} ", body=f" {' '.join(_words(body))} ")


def matching(text: str, *, heading_only: bool = False) -> Q:
    """A condition on tasks: each word of the text begins a word of the task. Blank text matches all."""
    if not text.strip():
        return Q()
    terms = _terms(text[:MAX_QUERY_CHARACTERS])
    if not terms:
        return Q(pk__in=[])
    if connection.vendor != "sqlite":
        return _scanning(terms, heading_only)
    query = " AND ".join(f'"{word}"{"*" * is_prefix}' for word, is_prefix in terms)
    query = f"heading: ({query})" if heading_only else query
    return Q(entry__in=RawSQL("SELECT rowid FROM tasks_index WHERE tasks_index MATCH %s", [query]))


def _scanning(terms: list[tuple[str, bool]], heading_only: bool) -> Q:
    condition = Q()
    for word, is_prefix in terms:
        needle = f" {word}" if is_prefix else f" {word} "
        in_heading = Q(entry__heading__contains=needle)
        condition &= in_heading if heading_only else in_heading | Q(entry__body__contains=needle)
    return condition


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text))).casefold()


def _words(text: str) -> list[str]:
    """Distinct words. Chinese has no spaces, so each character starts a word of two."""
    words = []
    for chunk in dict.fromkeys(text.lower().translate(_SEPARATORS).split()):
        if chunk.isascii():
            words.append(chunk)
            continue
        for run, word in _PIECE.findall(_fold(chunk)):
            words += [run[at : at + 2] for at in range(len(run))] or [word]
    # "task 1647" should find format-code-task-001647.
    return words + [word.lstrip("0") for word in words if word[0] == "0" and word.isdigit()]


def _terms(text: str) -> list[tuple[str, bool]]:
    """Each word of a query, and whether it may be the start of a longer one."""
    terms = []
    for run, word in _PIECE.findall(_fold(text)):
        if len(run) > 1:
            terms += [(run[at : at + 2], False) for at in range(len(run) - 1)]
        else:
            terms.append((run or word, bool(run) or len(word) > 1))
    # A lone letter is a word ("E minor"), except at the end, where it is being typed.
    if terms and not text[-1].isspace() and len(terms[-1][0]) == 1:
        terms[-1] = (terms[-1][0], True)
    return list(dict.fromkeys(terms))
