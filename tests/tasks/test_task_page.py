import base64

import pytest

from apps.episodes.models import State
from apps.tasks.models import Task
from tests.support import rows


@pytest.fixture
def task(client, annotator, load):
    client.force_login(annotator)
    load(rows.code_row("a", "Title <i>\n\nThe **walrus** <script>x</script>"))
    return Task.objects.get()


def test_the_brief_is_markdown_and_markup_stays_text(client, task):
    text = client.get("/tasks/a/").text
    assert "<strong>walrus</strong> &lt;script&gt;" in text
    assert "Title <i>" not in text
    assert "The **walrus** &lt;script&gt;" in client.get("/tasks/a/?plain=1").text
    assert client.get("/tasks/nothing/").status_code == 404


@pytest.mark.parametrize(
    ("first_line", "times"), [("## Mend `walrus`", 0), ("Mend `walrus`", 1), ("## Bug: Mend `walrus`", 1)]
)
def test_a_heading_that_only_repeats_the_title_is_left_out(client, task, load, first_line, times):
    load(rows.code_row("a", f"{first_line}\n\nIt sinks."))
    text = client.get("/tasks/a/").text
    assert "Mend walrus</h1>" in text and "It sinks." in text
    assert text.count("<code>walrus</code>") == times
    assert first_line in client.get("/tasks/a/?plain=1").text


def test_hidden_material_is_on_no_page_of_any_revision(client, task, load):
    secret = "HIDDENMARKER"
    terminal = rows.terminal_row("b", files={"test.sh": secret, secret: ""})
    load(rows.code_row("a", test_patch=secret, test_command=secret), terminal)
    pages = "".join(client.get(url).text for url in ["/tasks/", "/tasks/a/", "/tasks/b/"])
    assert "Changed: the brief, the hidden tests" in pages
    assert secret not in pages
    assert base64.b64encode(secret.encode()).decode() not in pages
    earlier = client.get("/tasks/a/", {"revision": task.revision_id}).text
    assert "walrus" in earlier
    assert "test_sum" not in earlier


def test_only_my_attempts_are_shown_and_only_a_graded_one_has_a_reward(
    client, task, attempt, annotator, teammate
):
    theirs = attempt(teammate, task, 1)
    for grade in ("fault", "pending", 0.25):
        attempt(annotator, task, grade)
    text = client.get("/tasks/a/").text
    assert str(theirs.pk) not in text
    assert text.count("Reward ") == 1
    assert all(each in text for each in ["Reward 0.25", "Grader fault", "Awaiting a verdict", "12:34"])


@pytest.mark.parametrize("state", [State.PAUSED, State.STOPPED])
def test_the_brief_is_hidden_while_my_clock_is_stopped(client, task, attempt, annotator, teammate, state):
    attempt(teammate, task, state=state)
    assert "walrus" in client.get("/tasks/a/").text
    attempt(annotator, task, state=state)
    text = client.get("/tasks/a/", {"revision": task.revision_id}).text
    assert "walrus" not in text
    assert f"is {state}, so its clock is not running" in text
