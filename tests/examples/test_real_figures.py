"""Everything that reports on real work says the same with the examples as without them."""

import io

import pytest
from django.core.management import call_command
from django.urls import reverse
from lxml import html

from apps.api.exporting.tables import TABLES, Selection
from apps.api.trajectories.exporting import files as trajectories
from apps.episodes import headless
from apps.episodes.models import Episode
from apps.examples.adding import add_examples
from apps.grading import versions
from apps.grading.models import JudgeCall, Submission
from apps.lab.auditing import repeating
from apps.lab.auditing.bench import Bench
from apps.lab.models import TaskAudit
from apps.operations import queues as operations
from apps.reviews import disputes, queues, voting
from apps.reviews.models import Item
from apps.tasks import samples
from apps.tasks.models import Task
from mimo_site.setting_up import build_images
from tests.lab.runs import edited, finished
from tests.support.answers import answered, scores
from tests.support.attempts import attempt, batch_of

LEAVE, WALTZ, CODE = "sample-general-annual-leave", "sample-music-waltz", "sample-code-slugify"
# What changes by itself, and the labelled ways to the examples.
SET_ASIDE = """//time | //*[@id="examples"] | //a[.="Examples"] | //p[span[.="Example"]]
    | //*[@aria-label="Queues"]//tr[.//span[.="Example"]] | //td[@title]"""


def words(response):
    assert response.status_code == 200, response.request
    page = html.fromstring(response.text)
    for element in page.xpath(SET_ASIDE):
        element.drop_tree()
    return " ".join(page.text_content().split())


def printed(*arguments):
    call_command(*arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


@pytest.fixture
def outputs(imported, judge, client, lead, reviewer, annotator):
    """Real work on the examples' own tasks, and a function that reads all that is said of it."""
    leave, waltz, code = tasks = [Task.objects.get(pk=id) for id in (LEAVE, WALTZ, CODE)]
    answer = answered(leave, "应另行支付 4800 元。")
    judge.respond = lambda prompt: scores(7)
    piece = answered(waltz, samples.reference_answer(WALTZ))
    batch = batch_of(lead, tasks)
    attempt(code, annotator, 1, batch)
    queue = queues.sample(queues.judged(answer), 4, 1, lead, 1, "Real", {})
    for item, choice in zip(queue.items.order_by("pk"), ("pass", "fail", "rubric_wrong"), strict=False):
        voting.cast(item, reviewer, choice)
    voting.cast(queues.pick(queues.judged(piece), lead).items.get(), reviewer, "3")
    draft = edited(leave, compensation={"pass_anchor": "4800 元。"})
    version = versions.draft("general_agent", {"max_tokens": 99}, lead)
    client.force_login(lead)
    for task in tasks:
        client.post(reverse("lab:open"), {"task": task.pk})
        client.post(reverse("api:compare", args=[task.pk]))

    plain = """home tasks:list accounts:people api:submissions api:export ors:episodes
        batches:list batches:baselines batches:baselines_by_task reviews:list reviews:new agreement:overview
        lab:home lab:audits lab:export"""
    of_tasks = ("tasks:detail", "api:compare", "lab:task", "lab:decide", "lab:task_audit", "lab:changes")
    addresses = [
        *map(reverse, plain.split()),
        *(reverse(name, args=[task.pk]) for name in of_tasks for task in tasks),
        *(reverse(name, args=[batch.pk]) for name in ("batches:dashboard", "batches:by_task")),
        *(reverse("agreement:overview") + query for query in ("?sample=picked", "?view=settled")),
        *(reverse("agreement:items") + query for query in ("", "?sample=picked&item_gap=demo_or_probe")),
        *(reverse("lab:run_new") + query for query in (f"?amendment={draft.pk}", f"?version={version.pk}")),
        queue.get_absolute_url(),
        reverse("lab:grade", args=[answer.grade.pk]),
        reverse("lab:promote_amendment", args=[draft.pk]),
        reverse("lab:promote_version", args=[version.pk]),
        reverse("lab:tune") + f"?version={version.pk}",
    ]
    sampling = {"how": "random", "size": 500, "seed": 1, "reviewers": 1}
    audit = TaskAudit(task=leave, revision=leave.revision, grader_version=answer.grade.grader_version)

    def read():
        return {
            **{address: words(client.get(address)) for address in addresses},
            **{kind: list(table.slices(Selection())) for kind, table in TABLES.items()},
            "sampling": words(client.post(reverse("reviews:count"), sampling)),
            "disagreements": list(client.get(reverse("reviews:disputes")).context["page"]),
            "trajectories": list(trajectories.chosen(Selection())),
            "agreement": (printed("agreement"), printed("agreement", "--json")),
            "judge calls": list(JudgeCall.objects.values()),
            "failures": operations.recent_failures(),
            "audit evidence": list(repeating.alike(Bench(audit, lambda label: None))),
        }

    read()  # Looking is itself recorded, and shown on some of the pages.
    return read


@pytest.mark.full
def test_examples_and_practice_on_them_enter_no_real_figure(engine, outputs, judge, client, lead, reviewer):
    assert build_images(lambda *stage: None) == []
    reweighted = versions.draft("music", {"content_weights": {"tempo": 1}}, lead)
    before, asked = outputs(), len(judge.requests)
    assert all(before[kind] for kind in (*TABLES, "disagreements", "judge calls", "audit evidence"))

    killed = headless.create(Task.objects.get(pk=CODE), "demo", "example-solver-1")
    headless.wait_until_ready(killed)
    report = add_examples()
    assert (report.added, report.no_engine, report.failures) == (17, [], [])
    assert not Episode.objects.filter(origin="demo", ended_at=None).exists()
    examples = Submission.objects.filter(origin="demo").order_by("created_at")
    sandboxed = [each.grade.reward for each in examples.exclude(snapshot=None)]
    assert sandboxed == [0, 1, 0, 1]
    assert examples.filter(task="sample-general-outage-credit").first().grade.reward == 0.5

    for item in Item.objects.filter(submission__in=examples, state=Item.State.OPEN):
        voting.cast(item, reviewer, "rubric_wrong")
    for item in disputes.unsettled(queues.of_examples())[::2]:
        voting.settle(item, lead, "cant_tell", "wrong_anchor")
    assert finished(client, judge, version=reweighted.pk, origin="demo").regrades.count() == 5

    after = outputs()
    assert len(judge.requests) == asked
    assert {name: (before[name], now) for name, now in after.items() if now != before[name]} == {}
    assert len(TABLES["grades"].records(Selection(origin="demo"))) > 17
