"""SQLite and PostgreSQL keep, order and find the same."""

import json
import math
import secrets
from contextlib import nullcontext

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.accounts.models import User
from apps.jobs.models import Job
from apps.tasks import browsing, search
from apps.tasks.models import SearchEntry, Task
from tests.support import rows
from tests.support.switching import switched
from tests.tasks.test_search import found

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["default", "postgres"])
def either(request, database_url):
    with switched(database_url) if request.param == "postgres" else nullcontext():
        yield


def stored(**fields):
    return Job.objects.get(pk=Job.objects.create(**fields).pk)


def test_values_come_back_as_they_went_in_or_mended_by_one_rule(either):
    job = stored(kind="k" * 500, label="a\0b\udc80😀", runs=2**40)
    assert (job.kind, job.label, job.runs) == ("k" * 500, "a\ufffdb\ufffd😀", 2**40)
    assert Job.objects.get(label__contains="\0b") == job
    assert not Job.objects.filter(runs=2**70).exists()
    assert not Job.objects.filter(owner__in=[10**400, -(2**70)]).exists()

    kept = {"zz": 1e22, "a": [1.0, -0.0, 10**30], "nul\0": "\0 \\u0000 \\ud800", "task": "😀"}
    job = stored(arguments={**kept, "half": "\ud800x", "odd": [math.nan, -math.inf]})
    assert json.dumps(job.arguments) == json.dumps({**kept, "half": "\ufffdx", "odd": ["NaN", "-Infinity"]})
    assert Job.objects.get(arguments__task="😀", arguments__has_key="zz", arguments__a__0=1) == job
    assert Job.objects.filter(arguments__task__in=["😀"]).update(label="found") == 1


def test_order_and_case_do_not_depend_on_the_servers_locale(either):
    names = ["b", "É", "a-b", "Z", "ab", "中", "é", "a_a"]
    User.objects.bulk_create(User(username=name) for name in names)
    User.objects.filter(username="b").update(is_active=False)
    listed = User.objects.values_list("username", flat=True)
    assert list(listed.order_by("username")) == sorted(names)
    assert [user.username for user in User.objects.all()] == names
    assert list(listed.filter(username__iexact="z")) == ["Z"]
    assert list(listed.filter(username__icontains="é")) == ["é"]


BRIEFS = {
    "format-code-task-001647": "Pool leak\nSee `Env.db_url_config` in the Café parser. It's 3.14 in E minor.",
    "Z-parser": "Parser crash\nNOT again, said the straße-runner at http://a.example/b?c=1.",
    "a_b": "请查看供应链跟踪单，核对ERP记录。ピアノ 한국어",
    "a-c": "供应\n创作一首琵琶曲 " + "x" * 5000 + " " + "é" * 3000 + "ж" * 3000,
    "a.d": "Many words\n" + " ".join(f"w{number}" for number in range(60_000)),
}
QUERIES = {
    **dict.fromkeys(["parser", "PARS", "the", "in the", "e minor", "pool l", "3.14", "3", "cafe"], True),
    **dict.fromkeys(["1647", "0016", "format-code-task-001647", "Z-parser", "a_b", "a", "it's"], True),
    **dict.fromkeys(["供", "单", "供应", "应链", "供应链跟踪", "核对erp", "ピア", "국", "strasse"], True),
    **dict.fromkeys(["x" * 300, "w1 w2", "w30000", "'pool' & !leak:*", "pool\0leak", "pool\\"], True),
    **dict.fromkeys(["a.example/b", "NOT", " "], True),
    **dict.fromkeys(["供链", "单核", "pool crash", "*", "'", "\0", "\ud800", "%", "ⅷ" * 200], False),
}


def catalogue():
    for task_id, brief in BRIEFS.items():
        rows.make_task(rows.spec_of(rows.code_row(task_id, brief)))


def results():
    catalogue()
    return {text: (found(text), browsing.Found(browsing.Selection(text)).options) for text in QUERIES}


def test_search_gives_the_same_tasks_in_the_same_order(database_url):
    expected = results()
    assert {text: bool(ids) for text, (ids, _) in expected.items()} == QUERIES
    with switched(database_url):
        assert results() == expected


def test_the_roster_is_read_again_only_after_a_write_and_old_words_are_forgotten(either):
    rows.make_task(rows.spec_of(rows.code_row("a", "Walrus")))
    assert found("walrus") == ["a"]
    with CaptureQueriesContext(connection) as queries:
        browsing.Found(browsing.Selection("walrus"))
    assert len(queries) == 2
    rows.make_task(rows.spec_of(rows.code_row("a", "Penguin")))
    assert (search.entries("walrus"), found("penguin")) == ([], ["a"])
    Task.objects.update(standing="dropped")
    assert found("penguin") == []


def test_entries_that_the_roster_does_not_know_find_no_task(either):
    SearchEntry.objects.create(heading=" walrus ", body="")
    rows.make_task(rows.spec_of(rows.code_row("a", "Walrus")))
    rows.make_task(rows.spec_of(rows.code_row("b", "Penguin")))
    SearchEntry.objects.create(heading=" walrus ", body="")
    assert (len(search.entries("walrus")), found("walrus")) == (3, ["a"])


def test_the_bodies_of_entries_are_kept_out_of_the_rows_that_a_search_visits(db):
    SearchEntry.objects.bulk_create(
        SearchEntry(heading=" a ", body=f" {secrets.token_hex(500)} ") for _ in range(50)
    )
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_relation_size('tasks_searchentry')")
        assert cursor.fetchone() == (8192,)
