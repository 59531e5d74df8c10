import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import User
from apps.grading.models import Verdict
from apps.lab.health import ranking
from apps.lab.health.deciding import decide
from apps.lab.models import Audit, Finding, ProbeRun, TaskAudit
from apps.reviews.batches import offering
from apps.reviews.models import Item, Settlement, Sighting, Vote
from apps.tasks import splits
from apps.tasks.models import Decision, Task
from tests.support import rows
from tests.support.attempts import attempt, batch_of, grade
from tests.support.batches import tunes

HOME = "/lab/"


@pytest.fixture
def task(db):
    return tunes(1)[0]


@pytest.fixture
def lab(client, lead):
    client.force_login(lead)
    return client


def person():
    return User.objects.create(username=f"person{User.objects.count()}")


def audited(task, *codes):
    task.audits.update(is_latest=False)
    audit = Audit.objects.create(title="An audit", workers=1, repeats=1)
    result = TaskAudit.objects.create(
        audit=audit, task=task, revision=task.revision, is_latest=True, finished_at=timezone.now()
    )
    for probe, state in {"a": "found", "b": "clean", "c": "not-run"}.items():
        ProbeRun.objects.create(result=result, probe=probe, state=state)
    for code in codes:
        Finding.objects.create(result=result, code=code, probe="a", message="hidden words")


def reviewed(task, **fields):
    submission = attempt(task, person(), 1, seconds=900, **fields).accepted
    verdict = Verdict.objects.create(grade=submission.grade, item_id="secret_item", weight=1)
    return Item.objects.create(submission=submission, item_id="secret_item", verdict=verdict)


def signals(viewer):
    shown = ranking.describe(ranking.rank(Task.objects.all(), viewer))
    return {each.name: (each.cases, each.out_of) for row in shown for each, _, _ in row.signals}


def listed(client, query=""):
    return [shown.task.pk for shown in client.get(f"{HOME}?{query}").context["rows"]]


def test_everyone_fails_counts_people_with_a_result(task, lead, annotator):
    attempt(task, annotator, 0)
    attempt(task, annotator, 0.2)
    for result in ("fault", "pending", "failed", "active", "given_up"):
        attempt(task, person(), result)
    for fields in ({"exposed": True}, {"origin": "probe"}, {"origin": "demo"}, {"purpose": "exploit"}):
        attempt(task, person(), 0, **fields)
        attempt(task, person(), 1, seconds=5, **fields)
    assert signals(lead) == {}
    attempt(task, person(), "expired")
    attempt(task, person(), "given_up", seconds=600)
    assert signals(lead) == {"everyone-fails": (3, 3)}
    attempt(task, annotator, 1, seconds=5, purpose="practice")
    assert signals(lead) == {}


def test_the_latest_official_grade_of_the_current_revision_decides(task, lead):
    first, _ = (attempt(task, person(), 0).accepted for _ in range(2))
    grade(first, 1, kind="draft")
    assert "everyone-fails" in signals(lead)
    grade(first, "fault")
    assert signals(lead) == {}
    grade(first, 0)
    rows.make_task(task.revision.spec.model_copy(update={"brief": "A clearer brief."}))
    assert signals(lead) == {}


def test_fast_passes_and_unfairness_have_their_denominators(task, lead):
    attempt(task, person(), 1, seconds=59, said=(3, "no"))
    attempt(task, person(), 1, seconds=60, said=(3, "unsure"))
    attempt(task, person(), 0, seconds=5, said=(3, "yes"))
    attempt(task, lead, 1, seconds=5, asks_assessment=True)
    assert signals(lead) == {"passed-fast": (1, 2), "called-unfair": (1, 3)}


def test_reviews_count_while_they_fault_the_current_rubric(task, lead, reviewer, teammate):
    item = reviewed(task)
    for who, verdict in [(teammate, "rubric_wrong"), (teammate, "pass"), (reviewer, "rubric_wrong")]:
        Vote.objects.create(item=item, reviewer=who, verdict=verdict, blind=True)
    Vote.objects.create(
        item=reviewed(task, origin="demo"), reviewer=reviewer, verdict="rubric_wrong", blind=True
    )
    assert signals(lead) == {"rubric-wrong": (1, 2)}
    Settlement.objects.create(item=item, lead=lead, cause="judge_error")
    assert signals(lead) == {}
    Settlement.objects.create(item=item, lead=lead, cause="wrong_anchor")
    assert signals(lead) == {"rubric-blamed": (1, 1)}
    Item.objects.update(stale=True)
    assert signals(lead) == {}


@pytest.mark.parametrize("few", [ranking.FEW, 1])
def test_an_expected_hack_makes_no_suspect_and_filters_have_counts(lab, lead, monkeypatch, few):
    monkeypatch.setattr(ranking, "FEW", few)
    hacked, paid = (rows.make_task(rows.spec_of(rows.code_row(id))) for id in ("code-1", "code-2"))
    tune, mended = tunes(2)
    audited(hacked, "hackable")
    audited(paid, "hackable", "pays-for-nothing")
    audited(tune, "hackable")
    audited(mended, "flaky")
    audited(mended)
    assert signals(lead)["pays-for-nothing"] == (1, 2)
    assert listed(lab) == ["code-2", tune.pk]
    assert listed(lab, "state=all&signal=hackable-as-expected") == ["code-2", "code-1"]
    assert listed(lab, f"q={mended.pk}") == [mended.pk]
    assert lab.get(HOME, {"signal": "hackable-as-expected"}).context["facets"]["State"][0].count == 2
    page = lab.get(HOME, {"family": "code", "state": "nonsense", "page": "x"})
    counts = {name: {o.label: o.count for o in options} for name, options in page.context["facets"].items()}
    assert counts["Family"] == {"All": 2, "Code": 1, "Music": 1}
    assert (counts["State"]["Suspect"], counts["State"]["Not suspected"]) == (1, 1)
    assert reverse("lab:task_audit", args=["code-2"]) in page.text


def test_newer_evidence_brings_a_decided_task_back(task, lab):
    audited(task, "flaky")
    lab.post(HOME, {"task": task.pk, "kind": "kept", "reason": "The judge was down."})
    assert (listed(lab), listed(lab, "state=kept")) == ([], [task.pk])
    attempt(task, person(), 1, seconds=900, said=(3, "yes"))
    assert listed(lab) == []
    attempt(task, person(), 0, said=(3, "no"))
    assert listed(lab) == [task.pk]
    assert "New evidence" in lab.get(HOME).text


def test_newer_evidence_leaves_a_dropped_task_dropped(task, lab, lead):
    decide([task.pk], "dropped", "It pays for noise.", lead)
    audited(task, "hackable")
    assert (listed(lab), listed(lab, "state=dropped")) == ([], [task.pk])


def test_tasks_without_points_follow_the_others_in_order_of_id(lab):
    ids = sorted(each.pk for each in tunes(52))
    code = rows.make_task(rows.spec_of(rows.code_row(f"{ids[10]}.code")))
    audited(code, "hackable")
    audited(Task.objects.get(pk=ids[-1]), "flaky")
    assert listed(lab, "state=all") + listed(lab, "state=all&page=2") == [
        ids[-1],
        *sorted([*ids[:-1], code.pk]),
    ]
    lab.post(f"{HOME}?state=clear", {"all": "52", "kind": "kept", "reason": "Read them."})
    assert listed(lab, "state=clear") == []


def test_a_dropped_task_is_not_offered_and_its_reason_is_kept_from_solvers(lab, lead, annotator):
    tasks = tunes(3)
    batch = batch_of(lead, tasks)
    lab.post(HOME, {"task": [tasks[0].pk, tasks[1].pk], "kind": "dropped", "reason": "The answer is 4711."})
    splits.settle()
    assert [entry.task for entry in offering.free(batch, annotator)] == [tasks[2]]
    assert "4711" not in lab.get(HOME, {"state": "dropped"}).text
    lab.force_login(annotator)
    text = lab.get(tasks[0].get_absolute_url()).text
    assert "A lead dropped it" in text
    assert "is 4711" not in text
    assert decide([tasks[0].pk], "fixed", "Mended.", lead) == ["No longer excluded: 1."]
    assert offering.free(batch, annotator).count() == 2
    assert [each.kind for each in tasks[0].decisions.all()] == ["dropped", "fixed"]


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        ({"reason": " "}, "Give a reason"),
        ({"kind": "lost"}, "Choose to keep"),
        ({"task": []}, "Tick at least one"),
        ({"task": ["gK-0", "gone"]}, "does not exist"),
        ({"all": "7"}, "The list has changed"),
    ],
)
def test_a_bad_decision_changes_nothing_and_keeps_the_reason(task, lab, sent, said):
    sent = {"task": task.pk, "kind": "dropped", "reason": "Typed with care"} | sent
    page = lab.post(HOME, sent)
    assert (page.status_code, Decision.objects.count()) == (400, 0)
    assert said in page.text
    assert f'value="{sent["reason"]}"' in page.text


def test_the_whole_ranking_follows_each_change_to_the_audits(lab, lead, monkeypatch):
    monkeypatch.setattr(ranking, "FEW", 1)
    first, second = tunes(2)
    audited(first, "flaky")
    assert listed(lab) == [first.pk]
    audited(second)
    assert listed(lab) == [first.pk]
    Finding.objects.create(result=second.audits.get(), code="does-not-start", probe="c", message="Resumed.")
    assert listed(lab) == [second.pk, first.pk]
    audited(first)
    decide([second.pk], "kept", "Sound.", lead)
    assert listed(lab) == []
    second.audits.update(finished_at=timezone.now())
    assert listed(lab) == [second.pk]


def test_tasks_that_left_the_dataset_are_not_counted(lab):
    gone, unaudited_and_gone, present, _ = tunes(4)
    audited(gone, "flaky")
    audited(present)
    Task.objects.filter(pk__in=[gone.pk, unaudited_and_gone.pk]).update(standing="dropped")
    assert "1 of 2 tasks audited" in lab.get(HOME).text
    assert (listed(lab, f"q={gone.pk}"), listed(lab, f"q={gone.pk}&state=suspect")) == ([gone.pk], [])


def test_pages_take_a_constant_number_of_queries_and_all_can_be_decided(lab, lead):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            lab.get(HOME)
        return len(captured)

    first, *others = tunes(52)
    audited(first, "flaky")
    queries()
    few = queries()
    for task in others:
        decide([task.pk], "kept", "Sound.", lead)
        audited(task, "leaks")
    assert queries() == few
    assert len(listed(lab, "page=2")) == 2
    lab.post(f"{HOME}?signal=leaks", {"all": "51", "kind": "dropped", "reason": "They leak."})
    assert listed(lab) == [first.pk]


def test_a_tasks_evidence_is_shown_only_once_it_is_opened(task, lab, lead, reviewer):
    item = reviewed(task, said=(3, "no", "<b>Vague</b>"))
    Vote.objects.create(item=item, reviewer=reviewer, verdict="rubric_wrong", blind=True)
    url = reverse("lab:decide", args=[task.pk])
    assert "secret_item" not in lab.get(HOME).text + lab.get(url).text
    assert not lead.exposures.exists()
    lab.post(reverse("lab:open"), {"task": task.pk})
    text = lab.post(url, {"kind": "fixed", "reason": "Reworded it."}, follow=True).text
    for words in (
        "secret_item",
        "&lt;b&gt;Vague",
        "Reworded it.",
        reverse("lab:grade", args=[item.verdict.grade_id]),
    ):
        assert words in text
    assert Sighting.objects.filter(user=lead, submission=item.submission).exists()


def test_only_leads_come_in(task, client, reviewer):
    client.force_login(reviewer)
    for url in (
        HOME,
        reverse("lab:decide", args=[task.pk]),
        reverse("lab:export"),
        reverse("lab:export_exclusions"),
    ):
        assert client.post(url, {"task": task.pk, "kind": "dropped", "reason": "x"}).status_code == 403
