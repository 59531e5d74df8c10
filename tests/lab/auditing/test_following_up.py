"""Each page on the way from a finding to its export leads to the next."""

import re

import pytest
from django.urls import reverse

from apps.lab.auditing import catalogue, glossary, results
from apps.lab.models import Audit, Code
from apps.tasks import amendments
from tests.lab.auditing.planted import audit
from tests.lab.runs import edited, finished
from tests.support.answers import answered, music_task, rubric_task, scores

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def task(tmp_path, judge, opened):
    judge.passes_when(lambda prompt: prompt.item_id == "second")
    return opened(rubric_task(tmp_path))


def link(page, words):
    found = re.search(rf'href="([^"]*)"[^>]*>{words}<', page.text)
    return found and found[1].replace("&amp;", "&")


def test_every_probe_and_code_is_explained():
    probes = {probe.name for plan in catalogue.PLANS.values() for probe in (*plan.idle, *plan.cheats)}
    assert probes < glossary.PROBES.keys()
    assert set(glossary.REMEDIES) == set(Code.values)


def test_the_grade_of_a_finding_names_it_and_unfolds_what_was_paid(client, task):
    def unfolded():
        return [
            line.verdict.item_id for line in client.get(url).context["explained"].lines if line.is_telling
        ]

    grade = answered(task, "Nothing.", origin="probe").grade
    url = reverse("lab:grade", args=[grade.pk])
    assert unfolded() == ["first"] and not link(client.get(url), "All findings")

    result = Audit.objects.create(workers=1, repeats=0).tasks.create(task=task)
    result.findings.create(
        code=Code.PAYS_FOR_NOTHING, probe="contentless", message="It is paid.", grade=grade
    )
    page = client.get(url)
    assert unfolded() == ["second"] and page.text.count('rubric-item" open') == 1
    assert "Hands in an answer that says nothing. It is paid." in page.text
    assert link(page, "All findings").endswith(f"?audit={result.audit_id}")


def test_a_draft_offers_only_the_runs_that_have_something_to_grade(client, task):
    url = reverse("lab:amendment", args=[edited(task, second={"weight": 0}).pk])
    assert "Nothing is stored to try it on" in client.get(url).text

    answered(task, "Nothing.", origin="probe")
    page = client.get(url)
    assert not link(page, "Run over stored submissions")
    assert len(client.get(link(page, "Run over the probes")).context["plan"].chosen) == 1

    answered(task, "A model's.")
    assert link(client.get(url), "Run over stored submissions")


def test_a_draft_is_compared_once_with_each_other_state(client, task, lead):
    def offered(draft):
        page = client.get(reverse("lab:amendment", args=[draft.pk]))
        return re.findall(r'href="\?against=([\w-]+)"', page.text)

    first, other = (edited(task, second={"weight": weight}) for weight in (0, 2))
    assert offered(first) == []
    amendments.promote(task.revision, other, lead, "")
    assert offered(first) == ["predecessor", "in-force"] and offered(other) == []


def test_without_a_judge_a_run_lists_the_ranges(client, task, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    answered(task, "Nothing.")
    page = client.get(finished(client, amendment=edited(task, second={"weight": 0}).pk).get_absolute_url())
    assert page.context["show"] == "pending" and page.text.count("0 to 1") == 2


@pytest.mark.parametrize(("was_judged", "is_gone"), [(False, True), (True, False)])
def test_an_audit_without_a_judge_clears_only_what_was_found_without_one(
    task, monkeypatch, was_judged, is_gone
):
    judged = answered(task, "Nothing.", origin="probe").grade
    monkeypatch.delenv("OPENAI_API_KEY")
    pending = answered(task, "Nothing at all.", origin="probe").grade
    first, second = (Audit.objects.create(workers=1, repeats=0).tasks.create(task=task) for _ in range(2))
    grade = judged if was_judged else pending
    first.runs.create(probe="contentless", state="found", grade=grade)
    finding = first.findings.create(code=Code.PAYS_FOR_NOTHING, probe="contentless", grade=grade)
    second.runs.create(probe="contentless", state="not-run", grade=pending)
    assert results.gone_by(second) == [finding] * is_gone


@pytest.mark.full
def test_a_promotion_leads_to_a_new_audit_which_says_what_is_gone(client, opened, judge, lead):
    task = opened(music_task())
    own = reverse("lab:task_audit", args=[task.pk])
    judge.respond = lambda prompt: scores(7)
    audit(task, repeats=0)
    assert "found hackable" in client.get(reverse("lab:task", args=[task.pk])).text

    answered(task, "No piece.")
    amendments.promote(
        task.revision, amendments.draft(task.revision, {"constraints": {"bpm": 90}}, lead, ""), lead, ""
    )
    assert link(client.get(finished(client, task=task.pk).get_absolute_url()), "Audit it again") == own

    judge.respond = lambda prompt: scores(1)
    audit(task, repeats=0)
    page = client.get(own)
    assert "hackable (senseless-music)" in page.text
    assert link(page, "Export the mended tasks") == reverse("lab:export")


@pytest.mark.full
def test_a_finding_is_not_gone_if_its_probe_was_not_run(client, opened, judge):
    task = opened(music_task())
    judge.respond = lambda prompt: scores(7)
    audit(task, repeats=0)
    audit(task, repeats=0, uses_judge=False)
    own = reverse("lab:task_audit", args=[task.pk])
    assert "No longer found" not in client.get(own).text

    judge.respond = lambda prompt: scores(1)
    audit(task, repeats=0)
    assert len(client.get(own).context["gone"]) == 2
