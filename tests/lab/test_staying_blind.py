"""A lab page that could show a judged submission's reward either covers it or ends the lead's blindness."""

import pytest
from django.urls import reverse

from apps.jobs import runner
from apps.lab.access import REASON
from apps.lab.models import Audit, Code, Reference
from apps.lab.models.explaining import Play
from apps.reviews import seeing
from apps.tasks.exposure import expose
from tests.lab.runs import edited, finished
from tests.support.answers import TUNE, answered, music_task, rubric_task, scores

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def task(client, lead, tmp_path, judge):
    task = rubric_task(tmp_path)
    expose(lead, task, REASON)
    client.force_login(lead)
    return task


def seen_by(lead):
    return {each.submission for each in seeing.sighted(lead)}


def test_a_listed_reward_ends_blindness_unless_no_judge_had_a_part_in_it(client, lead, request):
    task = music_task()
    answered(task, TUNE)
    request.getfixturevalue("judge").respond = lambda prompt: scores(7)
    judged = answered(task, TUNE.replace("G4", "D4"))
    answered(task, TUNE, origin="demo")
    expose(lead, task, REASON)
    client.force_login(lead)
    assert len(client.get(reverse("lab:task", args=[task.pk])).context["page"]) == 2
    assert seen_by(lead) == {judged}


def test_the_grades_to_compare_with_cover_the_rewards_that_are_unseen(client, lead, task):
    one, other, third = (answered(task, text) for text in ("One.", "Another.", "A third."))
    page = client.get(reverse("lab:grade", args=[one.grade.pk])).text
    assert f"{other.grade.pk} · Reward covered" in page and seen_by(lead) == {one}

    page = client.get(reverse("lab:compare"), {"a": one.grade.pk, "b": other.grade.pk}).text
    assert page.count(f"{other.grade.pk} · Reward 1") == 2
    assert page.count(f"{third.grade.pk} · Reward covered") == 2
    assert seen_by(lead) == {one, other}

    example, another = (answered(task, text, origin="demo") for text in ("An example.", "Another."))
    page = client.get(reverse("lab:grade", args=[example.grade.pk])).text
    assert f"{another.grade.pk} · Reward 1" in page and f"{third.grade.pk} · Reward covered" in page


def test_an_audits_page_ends_blindness_on_probes_evidence_and_the_reference(client, lead, task):
    probe, flaky, compared, reference, _ = (answered(task, f"Answer {number}.") for number in range(5))
    Reference.objects.create(task=task, submission=reference, author=lead)
    result = Audit.objects.create(workers=1, repeats=0).tasks.create(task=task, started_at=probe.created_at)
    result.runs.create(probe="contentless", state="clean", grade=probe.grade, seconds=1)
    result.findings.create(
        code=Code.PAYS_FOR_NOTHING, probe="contentless", grade=flaky.grade, other_grade=compared.grade
    )
    client.get(reverse("lab:task_audit", args=[task.pk]))
    assert seen_by(lead) == {probe, flaky, compared, reference}


def test_the_playgrounds_history_ends_blindness(client, lead, task):
    address = reverse("lab:playground", args=[task.pk])
    client.post(address, {"kind": "answer", "text": "Mine."})
    runner.finish(Play.objects.get().job)
    client.get(address)
    assert seen_by(lead) == {Play.objects.get().grade.submission}


def test_a_run_gives_no_mean_of_one_or_two_rewards(client, lead, task):
    draft, shown = edited(task, first={"weight": 2}), []
    for text in ("One.", "Another.", "A third."):
        answered(task, text)
        run = finished(client, amendment=draft.pk)
        shown.append("Mean reward" in client.get(run.get_absolute_url()).text)
    assert shown == [False, False, True] and not seen_by(lead)
