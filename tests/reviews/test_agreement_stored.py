"""Agreement over stored votes: the command, the page and the lists behind it."""

import io
import json

import lxml.html
import pytest
from django.core.management import call_command
from django.urls import reverse
from pytest import approx

from apps.accounts.models import Role, User
from apps.reviews import queues, voting
from apps.reviews.agreement import reports, rows
from apps.reviews.models import Sighting
from apps.spreadsheets import as_csv
from tests.support.answers import TUNE, answered, grade_again, music_task, rubric_task, scores

pytestmark = pytest.mark.django_db(transaction=True)


def stored():
    call_command("agreement", "--json", stdout=(out := io.StringIO()))
    return json.loads(out.getvalue())


def queued(submission, lead, random=True):
    verdicts = queues.judged().filter(grade__submission=submission)
    queue = queues.sample(verdicts, 99, 1, lead, 1, "", {}) if random else queues.pick(verdicts, lead)
    return list(queue.items.filter(submission=submission).order_by("item_id"))


def figures_in(report):
    """All that a file of votes can give."""
    if not isinstance(report, dict):
        return report
    return {key: figures_in(value) for key, value in report.items() if key not in ("reward", "unreviewed")}


@pytest.fixture
def study(tmp_path, judge, settings, reviewer, lead):
    """Random items a to d, a picked one, a probe and a piece of music."""
    namesake = User.objects.create_user("Judge", role=Role.REVIEWER)
    task = rubric_task(tmp_path, "abcd")
    settings.MIMO_JUDGE_MODEL = "old"
    first = answered(task, "An answer.")  # the old judge passes all
    a, b, c, d = queued(first, lead)
    queued(first, lead, random=False)
    for item, choices in ((a, ("pass", "pass")), (b, ("fail", "fail")), (c, ("pass", "fail"))):
        for person, choice in zip((reviewer, namesake), choices, strict=True):
            voting.cast(item, person, choice, "=1+1")
    voting.cast(b, reviewer, "pass")
    voting.note_sighting(reviewer, first, "d")
    voting.cast(d, reviewer, "fail")
    voting.settle(c, lead, "pass", "human_slip")
    voting.settle(c, lead, "fail", "judge_error")
    settings.MIMO_JUDGE_MODEL = "new"
    judge.passes_when(lambda prompt: prompt.item_id != "a")
    grade_again(first)
    voting.cast(queued(answered(task, "Another."), lead, random=False)[0], reviewer, "fail")
    voting.cast(queued(answered(task, "Shown.", origin="probe"), lead)[0], reviewer, "fail")
    judge.respond = lambda prompt: scores(8)
    piece = answered(music_task(), TUNE)
    [music] = queued(piece, lead)
    voting.cast(music, reviewer, "1")
    voting.cast(music, namesake, "2")
    return a, b, c, d, music


def test_stored_figures_use_blind_votes_and_keep_the_samples_apart(study):
    found = stored()
    assert (found["items"], found["compared"], found["kappa"]) == (4, 2, -1)
    assert (found["false_pass_rate"], found["false_fail_rate"]) == (1, 1)
    assert found["alpha"] == approx(1 - 5 * 1 / (3 * 3))
    assert (found["votes_left_out"]["not_blind"], found["votes_left_out"]["demo_or_probe"]) == (2, 1)
    assert (found["items_left_out"]["tie"], found["items_left_out"]["no_people"]) == (1, 1)
    assert {name: each["false_fail_rate"] for name, each in found["by_judge_version"].items()} == {
        "v1 old": 0,
        "v2 new": 1,
    }
    assert found["by_language"]["en"]["compared"] == 2
    assert (found["hand_picked"]["items"], found["hand_picked"]["false_pass_rate"]) == (1, 0)

    settled = found["settled"]
    assert settled["false_pass_counts"] == {"errors": 2, "items": 2, "submissions": 1}
    assert (settled["causes"]["judge_error"], settled["causes"]["human_slip"]) == (1, 0)
    names = ("judge", "people", "reviewed_items", "judged_items")
    assert [found["reward"]["all"][name] for name in names] == [0.75, 0.75, 2, 4]
    assert [settled["reward"]["lowered"][name] for name in names] == [0.75, 0.5, 3, 4]
    assert found["reward"]["fully_reviewed"]["submissions"] == 0

    music, reward = found["music"], study[-1].submission.grade.reward
    assert (music["bias"], music["cut_rate"]) == (6.5, 1) and reward > 0
    assert music["reward"]["across_cut"]["change"] == -reward

    exported = [[row[name] for name in rows.COLUMNS] for row in rows.vote_rows()]
    for order in (exported, exported[::-1]):
        assert figures_in(reports.of_file(as_csv([rows.COLUMNS, *order]))) == figures_in(found)


def test_people_who_complete_a_pending_grade_are_not_taken_for_the_judge(tmp_path, reviewer, lead):
    submission = answered(rubric_task(tmp_path, ["only"]), "An answer.")
    voting.cast(queued(submission, lead)[0], reviewer, "pass")
    found = stored()
    assert submission.grade.reward == 1
    assert (found["compared"], found["items_left_out"]["no_judge"], found["by_judge_version"]) == (0, 1, {})
    assert found["reward"]["all"]["submissions"] == 0


def test_every_count_on_the_page_opens_as_many_items(study, client, lead):
    a, b, *_ = study
    client.force_login(lead)
    page = lxml.html.fromstring(client.get(reverse("agreement:overview")).content)
    assert not Sighting.objects.filter(user=lead).exists()

    [cell] = page.xpath("//a[@aria-label='Blind votes, people: fail, judge: pass: 1']")
    listed = client.get(cell.get("href")).text
    assert reverse("reviews:settle", args=[b.pk]) in listed and b.verdict.question not in listed
    assert voting.has_seen(lead, b) and not voting.has_seen(lead, a)

    counts = page.xpath("//table[@class='matrix']//a")
    assert len(counts) == 2 * 6 + 12  # no piece is settled, so music has only the blind view
    for link in counts:
        assert len(client.get(link.get("href")).context["rows"]) == int(link.text)
    for query, expected in {
        "item_gap=tie": "c",
        "vote_gap=not_blind": "bd",
        "cause=judge_error": "c",
        "shared=1&language=en": "abc",
        "view=settled&reward=lowered": "abc",
        "version=v1+old&judge=pass": "ab",
        "kind=music&cut=1": "judge",
        "sample=picked": "a",
        "tier=%00&people=x&page=x": "",
    }.items():
        found = client.get(f"{reverse('agreement:items')}?{query}").context["rows"]
        assert "".join(sorted(row["item"].item_id for row in found)) == expected


def test_the_page_leads_to_what_is_unsettled_and_then_shows_the_settled_view(study, client, lead):
    *_, music = study
    client.force_login(lead)

    def read():
        page = client.get(reverse("agreement:overview"), {"view": "settled"})
        shown = page.context["sections"][1]
        return page.context["unsettled"], list(shown["views"]), shown["figures"]["bias"]

    waiting, *blind = read()
    assert blind == [["blind"], 6.5]
    voting.settle(music, lead, "7", "human_slip")
    assert read() == (waiting - 1, ["blind", "settled"], 1)


def test_an_empty_random_sample_says_so(client, lead):
    found = stored()
    assert found["kappa"] is None and "random sample is empty" in found["warnings"][0]
    client.force_login(lead)
    assert "The random sample is empty" in client.get(reverse("agreement:overview")).text


@pytest.mark.parametrize("route", ["agreement:overview", "agreement:items"])
def test_only_leads_see_agreement(client, reviewer, route):
    client.force_login(reviewer)
    assert client.get(reverse(route)).status_code == 403
