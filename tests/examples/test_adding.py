import json
import tomllib

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.urls import reverse

from apps.accounts import links, team
from apps.accounts.models import User
from apps.examples import adding, judging
from apps.examples.written import all_examples
from apps.grading.models import Grade, JudgeCall, Submission, Verdict
from apps.reviews import queues, voting
from apps.reviews.agreement.rows import vote_rows
from apps.reviews.models import Item, Queue, Vote
from apps.tasks import amendments, samples
from apps.tasks.models import Family, Task
from tests.lab.runs import edited, finished
from tests.support.answers import grade_again

LEAVE = "sample-general-annual-leave"


def counts():
    return [model.objects.count() for model in (Submission, Grade, Queue, Item, Vote, User)]


def test_each_example_has_a_verdict_for_every_judged_item_and_no_script_where_a_judge_grades():
    by_id = {sample.id: sample for sample in samples.all_samples()}
    examples = all_examples()
    assert len({(each.task, each.author) for each in examples}) == len(examples)
    assert {by_id[each.task].task["family"] for each in examples} == set(Family.values)
    for example in examples:
        sample = by_id[example.task]
        judged = {"judge"} if sample.task["family"] == Family.MUSIC else set()
        if (rubric := sample.folder / "rubric.toml").exists():
            items = tomllib.loads(rubric.read_text(encoding="utf-8"))["items"]
            judged = {item["id"] for item in items if item["method"] == "llm"}
        assert set(example.items) == judged
        assert bool(adding.script_of(example)) != bool(judged)


def test_nobody_can_take_an_example_accounts_name_or_wake_it(lead):
    with pytest.raises(ValidationError, match="kept for the examples"):
        links.find_or_create("Example-reviewer-9", "reviewer")
    account = judging.reviewer(1)
    assert not account.is_active and not account.has_usable_password()
    with pytest.raises(ValidationError, match="only holds example votes"):
        team.change(lead, account, is_active=True)


def test_without_examples_their_figures_say_how_to_get_them(client, lead):
    with pytest.raises(CommandError, match="setup --demo"):
        call_command("agreement", "--examples")
    client.force_login(lead)
    assert "setup --demo" in client.get(reverse("agreement:overview"), {"sample": "examples"}).text
    assert client.get(reverse("home")).context["examples"] is None


@pytest.mark.full
def test_without_an_engine_an_interrupted_run_is_completed_and_review_and_the_lab_work(
    no_engine, imported, judge, client, lead, annotator, monkeypatch, capsys
):
    def interrupt(number):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(judging, "reviewer", interrupt)
        adding.add_examples()
    assert (Submission.objects.count(), Grade.objects.count()) == (1, 0)
    with pytest.raises(CommandError) as stopped:
        call_command("setup", "--demo")
    printed = capsys.readouterr().out
    assert stopped.value.returncode == 3
    assert "8 added" in printed and "need a container engine: 9, on sample-code-slugify" in printed
    once = counts()
    again = adding.add_examples()
    assert (again.added, again.present, counts()) == (0, 8, once)
    assert judge.requests == [] and not JudgeCall.objects.exists()
    own = Verdict.objects.filter(method="llm", grade__based_on=None)
    assert all(each.detail.startswith("Example verdict") for each in own)
    assert all(each.reason.startswith("Example vote") for each in Vote.objects.all())

    client.force_login(annotator)
    assert client.get(reverse("home")).context["examples"] is None
    client.force_login(lead)
    start = client.get(reverse("home")).context["examples"]
    assert (start.left, start.disputes, len(start.grades)) == (2, 3, 2)
    screen = client.post(reverse("reviews:start", args=[start.queue.pk]), follow=True)
    item = screen.context["item"]
    assert lead.exposures.get().task == item.submission.task
    client.post(reverse("reviews:pick"), {"submission": item.submission_id})
    assert Queue.objects.get() == start.queue

    client.post(reverse("lab:open"), {"task": LEAVE})
    client.post(reverse("api:reveal", args=[item.submission_id]))
    for address in (
        item.get_absolute_url(),
        start.queue.get_absolute_url(),
        reverse("reviews:list"),
        reverse("reviews:settle", args=[item.pk]),
        reverse("api:submission", args=[item.submission_id]),
        reverse("lab:grade", args=[start.grades[0][1]]),
        reverse("accounts:people"),
        reverse("agreement:overview") + "?sample=examples",
        reverse("reviews:disputes") + f"?queue={start.queue.pk}",
    ):
        assert ">Example</span>" in client.get(address).text, address
    call_command("agreement", "--examples", "--json")
    figures = json.loads(capsys.readouterr().out)["examples"]
    assert figures["false_pass_counts"] == {"errors": 1, "items": 2, "submissions": 1}
    assert list(figures["by_judge_version"]) == ["example"]

    draft = edited(Task.objects.get(pk=LEAVE), daily_wage={"weight": 0})
    assert "Take the 3 examples instead" in client.get(reverse("lab:run_new"), {"amendment": draft.pk}).text
    run = finished(client, judge, amendment=draft.pk, origin="demo")
    assert run.is_example and run.calls == 0
    assert sorted(run.regrades.values_list("change", flat=True)) == ["down", "down", "same"]

    queues.close(start.queue)
    assert client.get(reverse("home")).context["examples"] is None


@pytest.mark.full
def test_an_item_that_a_lead_has_reworded_is_left_to_the_judge(no_engine, imported, judge, client, lead):
    task = Task.objects.get(pk=LEAVE)
    amendments.promote(task.revision, edited(task, daily_wage={"pass_anchor": "日工资为 700 元。"}), None)
    assert adding.add_examples().failures == []
    grade = Submission.objects.filter(task=LEAVE).first().grade
    assert grade.status == "pending"
    assert [each.item_id for each in grade.verdicts.filter(score=None)] == ["daily_wage"]
    assert judge.requests == []

    judged = grade_again(grade.submission)
    assert [each.item_id for each in judged.verdicts.filter(method="llm") if not each.is_written] == [
        "daily_wage"
    ]
    client.force_login(lead)
    client.post(reverse("lab:open"), {"task": LEAVE})
    page = client.get(reverse("lab:grade", args=[judged.pk])).text
    assert page.count('small">judge ·') == 1 and 'small">example ·' in page
    for verdict in judged.verdicts.filter(method="llm"):
        voting.cast(voting.item_for(verdict), lead, "pass")
    names = {
        (row["rubric_item"] == "daily_wage", row["judge_version"][:1])
        for row in vote_rows(Item.objects.filter(submission=grade.submission))
        if row["record"] == "judge"
    }
    assert names == {(True, "v"), (False, "e")}
