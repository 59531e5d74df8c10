import re

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from apps.episodes.models import Purpose, State
from apps.tasks.models import Task
from tests.support import rows


@pytest.fixture
def get(client, annotator):
    client.force_login(annotator)
    return lambda url="/tasks/", **query: client.get(url, query)


def listed(reply):
    return [task.pk for task, _ in reply.context["tasks"]]


def counts(reply, name):
    (facet,) = (facet for facet in reply.context["facets"] if facet["name"] == name)
    return {option.value: option.count for option in facet["shown"] + facet["folded"]}


def test_a_facet_is_counted_with_the_other_facets_applied(get, load):
    load(rows.code_row("a"), rows.code_row("b", "修复求和"), rows.music_row("c"), rows.general_row("d"))
    reply = get(family=["code", "music"], language="en")
    assert listed(reply) == ["a", "c"]
    assert counts(reply, "family") == {"code": 1, "music": 1, "general_agent": 1}
    assert counts(reply, "language") == {"en": 2, "zh": 1}
    assert counts(get(), "split") == {"train": 4, "test": 3}


def test_my_status_follows_my_own_latest_official_grades(get, load, attempt, annotator, teammate):
    names = ["solved", "regraded", "fault", "exploit", "open", "theirs", "unstarted"]
    load(*map(rows.code_row, names))
    task = Task.objects.in_bulk()
    attempt(annotator, task["solved"], 1)
    attempt(annotator, task["solved"], 0)
    attempt(annotator, task["regraded"], 1, 0)
    attempt(annotator, task["fault"], "fault")
    attempt(annotator, task["exploit"], 1, purpose=Purpose.EXPLOIT)
    attempt(annotator, task["open"], 1)
    attempt(annotator, task["open"], state=State.PAUSED)
    attempt(annotator, task["unstarted"], state=State.FAILED)
    attempt(teammate, task["theirs"], 1)
    expected = {
        "solved": ["solved"],
        "in_progress": ["open"],
        "tried": ["exploit", "fault", "regraded"],
        "untried": ["theirs", "unstarted"],
    }
    assert {status: listed(get(status=status)) for status in expected} == expected
    assert counts(get(), "status") == {status: len(ids) for status, ids in expected.items()}


def test_a_dropped_task_is_listed_only_on_request(get, load):
    load(rows.code_row("kept"), rows.code_row("gone"))
    load(rows.code_row("kept"))
    assert (listed(get()), listed(get(split="dropped"))) == (["kept"], ["gone"])
    assert "1 that would match" in get(q="gone").text


def test_pages_cover_every_task_in_the_same_number_of_queries(get, load, attempt, annotator):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            get(q="sum")
        return len(captured)

    load(rows.code_row("t00"))
    few = queries()
    ids = [f"t{number:02}" for number in range(60)]
    load(*map(rows.code_row, ids))
    for task in Task.objects.all()[:5]:
        attempt(annotator, task, 1)
    assert queries() == few
    assert listed(get(page="x")) + listed(get(page=99)) == ids


def test_the_list_follows_every_write_to_the_tasks(get, load):
    load(rows.code_row("old"))
    assert listed(get()) == ["old"]
    load(*map(rows.code_row, ["new", "old"]))
    assert listed(get()) == ["new", "old"]
    with transaction.atomic():
        Task.objects.filter(pk="new").update(language="zh")
        assert listed(get(language="zh")) == ["new"]
        transaction.set_rollback(True)
    Task.objects.filter(pk="old").update(language="zh")
    assert listed(get(language="zh")) == ["old"]


def test_a_random_task_is_within_the_filter_and_new_to_me(get, load, attempt, annotator):
    load(*map(rows.code_row, ["new", "old", "format-code-task-000001"]), rows.music_row())
    attempt(annotator, Task.objects.get(pk="old"), 0)
    assert {get("/random-task/", family="code").url for _ in range(10)} == {"/tasks/new/"}
    assert get("/random-task/", status="tried").url == "/tasks/old/"
    assert get("/random-task/", q="nothing").url == "/tasks/?q=nothing"


def test_an_empty_list_says_what_to_do(get):
    assert "Ask a lead to import it" in get().text
    assert "Clear the filters" in get(family="no such family", q="\0<b>").text


@pytest.mark.full
def test_the_list_is_worked_from_the_keyboard_and_its_state_survives_a_reload(console, page, tmp_path):
    members = [rows.code_row("a", "Pool leak"), rows.code_row("b", "连接池泄漏 pool"), rows.music_row()]
    console.run("import_tasks", rows.write_dataset(tmp_path / "data", members))
    page.goto(console.serve().link("annotator"))
    page.get_by_role("link", name="Browse").click()
    expect(page.get_by_role("searchbox")).to_be_visible()
    titles = page.locator(".task-title")
    page.keyboard.press("/")
    page.keyboard.type("poo")
    expect(titles).to_have_count(2)
    page.get_by_label("Chinese 1").check()
    expect(titles).to_have_text(["连接池泄漏 pool"])
    expect(page.get_by_label("Chinese 1")).to_be_focused()
    page.get_by_label("Search tasks").fill("泄漏")
    expect(page).to_have_url(re.compile(r"\?q=%E6%B3%84%E6%BC%8F&language=zh$"))
    page.reload()
    expect(page.get_by_label("Search tasks")).to_have_value("泄漏")
    for key in ("/", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1)).to_have_text("连接池泄漏 pool")
    page.go_back()
    expect(page.get_by_label("Chinese 1")).to_be_checked()
    page.goto(f"{console.url}/tasks/")
    page.keyboard.type("/pool\n")
    expect(titles).to_have_count(2)
    expect(titles.first).to_be_focused()
    page.keyboard.type("/gK-9001\n")
    expect(page).to_have_url(re.compile("/tasks/gK-9001/$"))
