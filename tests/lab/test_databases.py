"""The browser for databases. The program that reads them is tried directly, on files that the test made."""

import sqlite3
from contextlib import closing

import pytest
from django.urls import reverse

from apps.grading import submissions
from apps.jobs.progress import silent
from apps.lab.access import REASON
from apps.lab.stepping_in import databases
from apps.lab.stepping_in.inside import query
from apps.tasks.exposure import expose
from apps.tasks.folders import obtain
from tests.support import folders

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"


@pytest.fixture
def ask(tmp_path, monkeypatch):
    monkeypatch.setattr(query, "ROOT", tmp_path)
    odd = """CREATE TABLE "a ""b" (x); INSERT INTO "a ""b" VALUES (1), (2); CREATE TABLE old (x);"""
    for side, sql in {"before": odd, "after": odd + 'DROP TABLE old; UPDATE "a ""b" SET x = x + 1;'}.items():
        (tmp_path / side / "shop").mkdir(parents=True)
        with closing(sqlite3.connect(tmp_path / side / "shop/state.db")) as db:
            db.executescript(f"PRAGMA synchronous = OFF; {sql}")
    limits = {"system": "shop", "seconds": 60, "rows": 3, "cell": 5, "characters": 1000}
    return lambda sql, **other: query.rows({**limits, "sql": sql, **other})


def test_tables_are_compared_and_a_damaged_database_spoils_only_its_own_system(ask, tmp_path):
    (tmp_path / "after/bad").mkdir()
    (tmp_path / "after/bad/state.db").write_bytes(b"not a database" * 100)
    bad, shop = query.catalogue({"seconds": 60})["systems"]
    assert "not a database" in bad["problem"]
    assert {table["name"]: table["counts"] for table in shop["tables"]} == {
        'a "b': {"after": 2, "before": 2, "added": 1, "removed": 1},
        "old": {"before": 0, "removed": 0},
    }


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM before.old",
        "CREATE TEMP TABLE t (x)",
        "ATTACH ':memory:' AS other",
        "PRAGMA query_only = OFF",
        "UPDATE sqlite_master SET sql = ''",
        "SELECT 1; DROP TABLE before.old",
    ],
)
def test_nothing_but_reading_is_allowed(ask, sql):
    assert "error" in ask(sql)


def test_values_rows_and_time_are_bounded(ask):
    (row,) = ask("SELECT NULL, 1e999, x'00ff', '一二三四五六', value FROM json_each('[7]')")["rows"]
    assert [text for _, text in row] == ["NULL", "inf", "2 bytes: 00 ff", "一二三四五… (6 characters)", "7"]
    assert ask("PRAGMA before.table_info(old)")["rows"][0][1] == ["text", "x"]
    endless = ask(f"{ENDLESS} SELECT i FROM n")
    assert (len(endless["rows"]), endless["more"]) == (3, True)
    assert len(ask(f"{ENDLESS} SELECT i FROM n", characters=1)["rows"]) == 1
    assert ask(f"{ENDLESS} SELECT count(*) FROM n", seconds=0)["code"] == "SQLITE_INTERRUPT"


def test_the_page_shows_rows_as_text_a_page_at_a_time_and_keeps_a_refused_query(
    transactional_db, client, lead, tmp_path, helper_image
):
    fill = f"{ENDLESS} INSERT INTO entries SELECT NULL, '<b>', i, '' FROM n LIMIT {databases.PAGE_ROWS};"
    systems = {"ledger": (folders.LEDGER_MODULE, folders.LEDGER_SQL + fill)}
    task = folders.make_general_task(tmp_path, helper_image, systems=systems)
    answer = submissions.store(task.revision, "model", None, "a model", folder=obtain(task, silent))
    client.force_login(lead)
    url = reverse("lab:databases", args=[answer.pk])
    assert "entries" not in client.get(url).text
    expose(lead, task, REASON)

    last = client.get(url, {"table": "entries", "page": 2})
    assert [row[0][1] for row in last.context["result"]["rows"]] == ["51", "52", "53"]
    assert "&lt;b&gt;" in last.text and "<b>" not in last.text
    refused = client.get(url, {"sql": "DELETE FROM entries"}).text
    assert "can only be read" in refused and "DELETE FROM entries</textarea>" in refused
    assert "There is no table" in client.get(url, {"table": "absent"}).text
