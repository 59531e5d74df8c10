"""A version of the judge against people's votes."""

import itertools

import pytest
from django.urls import reverse

from apps.grading import versions
from apps.grading.models import Grade
from apps.lab.models import Look
from apps.lab.trying.tuning import is_held_out
from apps.reviews import voting
from apps.tasks import amendments
from tests.lab.runs import counted, edited, finished, started
from tests.support.answers import TUNE, answered, music_task, rubric_task, scores
from tests.support.judge import error, verdict

pytestmark = pytest.mark.django_db(transaction=True)

TUNE_PAGE = "/lab/tune/"
IDS = [f"s3k_{number}_finance_insurance_en_t1_rl_001" for number in range(2000)]
OPEN, HIDDEN = (next(id for id in IDS if is_held_out(id) == held_out) for held_out in (False, True))


@pytest.fixture(autouse=True)
def signed_in(client, lead):
    client.force_login(lead)


def voted(submission, reviewer, **choices):
    items = {id: voting.item_for(submission.grade.verdicts.get(item_id=id)) for id in choices}
    for id, choice in choices.items():
        voting.cast(items[id], reviewer, choice)
    return items


def figures(response, split):
    return {
        each.name.split(",")[0]: (each.basis, each.interval) for each in response.context[split]["figures"]
    }


def test_the_split_is_by_task_and_never_moves():
    assert [is_held_out(f"gK-{number}") for number in range(8)] == [
        False,
        True,
        False,
        False,
        False,
        False,
        False,
        False,
    ]
    assert 0.27 < sum(map(is_held_out, IDS)) / len(IDS) < 0.33


def test_items_mended_and_broken_and_a_held_out_split(tmp_path, client, judge, lead, reviewer):
    ids = ["mended", "broken", "wavers", "silent", "settled", "unsure", "stale", "unvoted"]
    task = rubric_task(tmp_path, ids, id=OPEN)
    passes = dict.fromkeys(["broken", "wavers", "silent", "settled", "stale"], "pass")
    items = voted(answered(task, "An answer."), reviewer, mended="fail", unsure="cant_tell", **passes)
    voting.settle(items["settled"], lead, "fail", "human_slip")
    amendments.promote(task.revision, edited(task, stale={"pass_anchor": "Another."}), None)
    hidden = answered(rubric_task(tmp_path, ["secret_item"], id=HIDDEN), "secret_answer")
    voted(hidden, reviewer, secret_item="fail")

    coin, grades = itertools.cycle([True, False]), Grade.objects.count()

    def respond(prompt):
        id = prompt.item_id
        passed = next(coin) if id == "wavers" else id == "settled"
        return error(400) if id == "silent" else verdict(id, passed, f"reason_on_{id}")

    judge.respond = respond
    version = versions.draft(task.family, {"prompt": "Be strict."}, None)
    assert +counted(client, TUNE_PAGE, version=version.pk).left_out == {"stale": 1, "no_people": 1}
    run = finished(client, judge, TUNE_PAGE, version=version.pk)
    assert run.calls == 12 and judge.requests[-1]["messages"][0]["content"] == "Be strict."
    assert Grade.objects.count() == grades

    url = run.get_absolute_url()
    assert "reason_on" not in client.get(url).text
    page = client.post(url, follow=True)
    assert "reason_on_mended" in page.text and "reason_on_broken" in page.text
    assert {name: basis for name, (basis, _) in figures(page, "tuning").items()} == {
        "Agreed with people before": "2 of 4",
        "Agrees now": "2 of 4",
        "Mended": "1 of 2",
        "Broken": "1 of 2",
        "False passes now": "1 of 2",
        "False fails now": "1 of 2",
        "Flips when the same prompt is repeated": "1 of 4",
        "No verdict": "1 of 5",
    }
    assert not page.context["held_out"]["figures"] and "looked at 0 times" in page.text

    for _ in range(2):
        page = client.post(reverse("lab:tuning_look", args=[run.pk]), follow=True)
    assert (
        figures(page, "held_out")["Mended"] == ("1 of 1", "2.5% to 100.0%")
        and "looked at 1 time," in page.text
    )
    for show, _, _ in page.context["tabs"]:
        text = client.post(f"{url}?show={show}", follow=True).text
        assert "secret" not in text and HIDDEN not in text and str(hidden.pk) not in text
    shown, held_out = (run.readings.filter(held_out=each).first() for each in (False, True))
    assert "Be strict." in client.get(reverse("lab:reading", args=[shown.pk])).text
    assert client.get(reverse("lab:reading", args=[held_out.pk])).status_code == 404

    unfinished = started(client, TUNE_PAGE, version=version.pk)
    client.post(reverse("lab:tuning_look", args=[unfinished.pk]))
    assert Look.objects.count() == 1


def test_music_scores_are_set_against_peoples(client, judge, reviewer, monkeypatch):
    judge.respond = lambda prompt: scores(8)
    task = music_task(next(id for number in range(99) if not is_held_out(id := f"gK-{number}")))
    for points in ("2", "8"):
        voted(answered(task, TUNE), reviewer, judge=points)
    judge.respond = lambda prompt: scores(1)
    version = versions.draft("music", {"model": "other"}, None)
    run = finished(client, judge, TUNE_PAGE, version=version.pk, times="1")
    page = client.get(run.get_absolute_url())
    found = figures(page, "tuning")
    assert run.calls == 2 and found["Mended"][0] == found["Broken"][0] == "1 of 1"
    assert "-4.00" in page.text and found["Flips when the same prompt is repeated"] == ("0 of 0", "–")

    monkeypatch.delenv("OPENAI_API_KEY")
    refused = client.post(TUNE_PAGE, {"version": version.pk, "shown": "2:4"})
    assert "No judge is configured" in refused.text
