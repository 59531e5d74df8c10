import gzip

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.accounts.models import User
from apps.grading.graders.test_runs import TEST_STEP
from apps.grading.models import Grade, GraderVersion, Verdict
from apps.reviews import voting
from apps.tasks.exposure import is_exposed
from tests.support import answers, attempts, toys

pytestmark = pytest.mark.django_db


@pytest.fixture
def task(tmp_path):
    return answers.rubric_task(tmp_path)


@pytest.fixture
def compare(client, lead):
    client.force_login(lead)
    return lambda task, query="": client.post(reverse("api:compare", args=[task.pk]) + query, follow=True)


def table(response):
    """Each cell's words, by its row's id and its column's name."""
    rows = [("reward", response.context["rewards"])]
    rows += [(item.key[0], cells) for item, cells in response.context["rows"]]
    return {
        id: {column.name: " | ".join(filter(None, [c.words, *c.notes, c.people])) for column, c in cells}
        for id, cells in rows
    }


def scored(task, name, result, *scores, **fields):
    solver = User.objects.get_or_create(username=name)[0]
    episode = attempts.attempt(task, solver, result, **fields)
    for id, score in zip(("first", "second"), scores, strict=False):
        Verdict.objects.create(grade=episode.grade, item_id=id, item_hash=id, score=score, weight=1)
    return episode


def test_groups_stand_apart_and_only_scores_enter_a_denominator(task, compare):
    scored(task, "ann", 1.0, 1, 1)
    scored(task, "bo", 0.5, 1, 0)
    scored(task, "cy", "given_up")
    scored(task, "ann", 0.0, 0, 0)
    scored(task, "big", 0.75, 1, 0.5, origin="model")
    scored(task, "big", "pending", 1, None, origin="model")
    scored(task, "big", "fault", 0, 0, origin="model")
    attempts.submit(scored(task, "di", "active"), "rejected")
    for origin in ("probe", "demo"):
        scored(task, "left out", 1.0, 1, 1, origin=origin)
    found = table(compare(task))
    assert found["reward"] == {
        "Human baselines": "0.75 | mean of 2 | 1 given up",
        "Other human attempts": "0",
        "big": "0.75 | mean of 1 | 1 pending | 1 grader fault",
    }
    assert found["first"]["big"] == "2 of 2"
    assert found["second"] == {
        "Human baselines": "1 of 2",
        "Other human attempts": "Fail",
        "big": "0 of 1 | mean 0.5 | 1 undecided",
    }
    each = compare(task, "?by=attempt&kind=baseline")
    assert table(each)["second"] == {"ann": "Pass", "bo": "Fail", "cy": "Given up"}


def test_people_stand_beside_the_judge_and_a_cell_opens_its_submission(task, judge, compare, client, lead):
    judge.passes_when(lambda prompt: True)
    submission = answers.answered(task, "An answer")
    voting.settle(voting.item_for(submission.grade.verdicts.first()), lead, "fail", "judge_error")
    page = compare(task)
    assert table(page)["first"] == {"a-model": "Pass | People: Fail\nagainst the judge"}
    assert table(page)["reward"] == {"a-model": "1 | Reviewed: 0.5"}
    address = reverse("api:submission", args=[submission.pk])
    assert page.text.count(f'<a href="{address}">') == 3
    assert "An answer" in client.get(address).text


def test_it_shows_only_what_the_viewer_has_chosen_to_see(task, compare, client, lead):
    first, address = scored(task, "ann", 1.0, 1, 1), reverse("api:compare", args=[task.pk])
    assert "rows" not in client.get(address).context
    assert not is_exposed(lead, task)
    compare(task)
    assert is_exposed(lead, task)
    assert first.accepted.sightings.get().user == lead
    later = scored(task, "bo", 0.0, 0, 0)
    page = client.get(address)
    assert "1 newer submission is left out" in page.text
    assert table(page)["first"] == {"Human baselines": "Pass"}
    assert not later.accepted.sightings.exists()
    assert table(compare(task))["first"] == {"Human baselines": "1 of 2"}


def test_other_graders_and_wordings_are_flagged(task, compare):
    scored(task, "ann", 1.0, 1, 1)
    assert "same terms" not in compare(task).text
    grade = scored(task, "bo", 0.0, 0, 0).grade
    Grade.objects.filter(pk=grade.pk).update(
        grader_version=GraderVersion.objects.create(family=task.family, number=2)
    )
    grade.verdicts.filter(item_id="first").update(item_hash="reworded")
    page = compare(task)
    assert page.context["page"][0].terms == ["T1", "T2"]
    assert [(item.key[0], item.reworded) for item in page.context["items"]] == [
        ("first", True),
        ("first", True),
        ("second", False),
    ]
    assert table(page)["first"] == {"Human baselines": "0 of 1 | 1 not checked"}
    assert table(compare(task, f"?terms={page.context['terms'][1].key}"))["reward"] == {
        "Human baselines": "0"
    }


def test_music_is_compared_check_by_check(judge, compare):
    judge.respond = lambda prompt: answers.scores(7)
    music = answers.music_task()
    for answer in (answers.TUNE, "no tune"):
        answers.answered(music, answer)
    page = compare(music)
    assert table(page)["parses"] == {"a-model": "1 of 2"}
    assert table(page)["judge"] == {"a-model": "7 / 10 | mean of 1 | 1 not checked"}
    assert "Parses as ABC" in page.text


def test_a_test_that_is_not_named_passes_only_if_the_counts_prove_it(compare):
    code = toys.code_task()
    runs = {
        "fails": ("FAILED tests/test_a.py::test_sum - assert 0\n", {"passed": 2, "failed": 1}),
        "passes": ("3 passed\n", {"passed": 3, "failed": 0}),
        "stops": ("1 passed\n", {"passed": 1, "failed": 0}),
        "skips": ("2 passed, 1 skipped\n", {"passed": 2, "skipped": 1}),
    }
    for name, (output, counts) in runs.items():
        grade = scored(code, name, float(name != "fails")).grade
        Grade.objects.filter(pk=grade.pk).update(counts=counts)
        stored = ContentFile(gzip.compress(output.encode()), "steps/output.txt.gz")
        grade.steps.create(name=TEST_STEP, command="pytest -q", seconds=1, output=stored)
    assert table(compare(code, "?by=author"))["tests/test_a.py::test_sum"] == {
        "fails": "Fail",
        "passes": "Pass | by count",
        "skips": "Not checked",
        "stops": "Not checked",
    }


@pytest.mark.full
def test_200_attempts_take_as_many_queries_as_4(task, compare, client):
    def queries(count):
        for number in range(count):
            scored(task, f"solver {number % 50}", 0.5, 1, 0, origin=("human", "model")[number % 2])
        compare(task)
        with CaptureQueriesContext(connection) as captured:
            pages = [
                client.get(reverse("api:compare", args=[task.pk]), {"by": by}) for by in ("group", "attempt")
            ]
        return len(captured), len(pages[1].context["page"]), pages[1].context["total"]

    few = queries(4)
    assert queries(196) == (few[0], 20, 200)
