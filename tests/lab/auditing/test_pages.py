import pytest
from django.urls import reverse

from apps.jobs import runner
from apps.lab.models import Audit, Reference, SavedProbe
from tests.lab.auditing.planted import audit
from tests.support.answers import TUNE, answered, music_task, scores

pytestmark = pytest.mark.django_db(transaction=True)
NEW = "/lab/audits/new/"
ASKED = {"family": "music", "repeats": 1, "uses_judge": "on", "start": "audit"}


def test_an_audit_starts_only_at_the_cost_that_was_shown(client, lead, judge):
    client.force_login(lead)
    music_task()
    shown = client.get(NEW, {"family": "music"})
    assert "2 judge calls" in shown.text

    music_task("gK-9002")
    refused = client.post(NEW, {**ASKED, "shown": shown.context["shown"]})
    assert "4 judge calls" in refused.text
    assert not Audit.objects.exists()

    client.post(NEW, {**ASKED, "shown": refused.context["shown"]})
    assert Audit.objects.get().tasks.count() == 2


def test_an_unknown_id_is_named_and_the_list_is_kept(client, lead):
    client.force_login(lead)
    music_task()
    page = client.post(NEW, {**ASKED, "ids": "GK-9001\r\ngK-404"})
    assert "There is no task gK-404" in page.text
    assert "GK-9001" in page.text


def test_it_is_cancelled_and_resumed_from_its_page(client, lead):
    client.force_login(lead)
    music_task()
    url = client.post(NEW, {**ASKED, "shown": "1:0"}).url

    assert "Resume (1 task)" in client.post(f"{url}cancel/", follow=True).text
    client.post(f"{url}resume/")
    runner.finish(Audit.objects.get().job)

    counts = {group.name: group.count for group in client.get(url).context["groups"] if group.count}
    assert counts == {"": 1, "not-run": 1, "unproven": 1}


def test_findings_lead_to_their_grades_and_their_words_need_the_task_opened(
    client, opened, judge, django_assert_max_num_queries
):
    judge.respond = lambda prompt: scores(7)
    tasks = [music_task(f"gK-900{number}") for number in range(4)]
    finding = audit(*tasks)[tasks[0].pk]["findings"][0]
    own = reverse("lab:task_audit", args=[tasks[0].pk])
    client.get(url := Audit.objects.get().get_absolute_url())  # which stores each family's grader version

    with django_assert_max_num_queries(20):
        listed = client.get(url, {"show": "hackable"}).text
    assert finding["evidence"]["url"] in listed
    assert "hackable 4" in client.get("/lab/audits/").text
    assert finding["message"] not in listed + client.get(own).text

    opened(tasks[0])
    assert finding["message"] in client.get(own, {"audit": "x"}).text
    assert "Save as a probe" in client.get(finding["evidence"]["url"]).text


def test_only_a_persons_attempt_with_full_marks_becomes_the_reference(client, opened, annotator, judge):
    judge.script = [scores(8), scores(2), scores(8)]
    task = opened(music_task())
    attempts = [answered(task, TUNE), *(answered(task, TUNE, annotator, "human") for _ in range(2))]

    for attempt in attempts:
        client.post(reverse("lab:make_reference", args=[attempt.pk]))

    assert [each.submission for each in Reference.objects.all()] == attempts[2:]
    assert (
        "No solution is known" in client.post(f"/lab/tasks/{task.pk}/reference/withdraw/", follow=True).text
    )


def test_a_probe_needs_a_new_name_and_is_left_out_once_retired(client, opened):
    task = opened(music_task())
    url = reverse("lab:save_probe", args=[answered(task, TUNE).pk])
    client.post(url, {"name": "tune", "answer": TUNE})
    assert "has this name already" in client.post(url, {"name": "Tune", "answer": TUNE}).text
    assert "hand in nothing" in client.post(url, {"name": "blank", "answer": " "}).text
    probe = SavedProbe.objects.get()
    assert "K:G" in client.get(reverse("lab:probe", args=[probe.pk])).text

    assert "saved:tune" in str(audit(task))
    client.post(reverse("lab:retire_probe", args=[probe.pk]))
    assert "saved:tune" not in str(audit(task))


def test_none_of_it_is_for_a_reviewer(client, reviewer):
    client.force_login(reviewer)
    submission = answered(task := music_task(), TUNE)
    reading = {"audits": [], "audit_new": [], "audit": [1], "task_audit": [task.pk], "probe": [1]}
    writing = {"audit_cancel": 1, "audit_resume": 1, "retire_probe": 1, "withdraw_reference": task.pk}
    writing |= {"make_reference": submission.pk, "save_probe": submission.pk}

    replies = [client.get(reverse(f"lab:{name}", args=args)) for name, args in reading.items()]
    replies += [client.post(reverse(f"lab:{name}", args=[key])) for name, key in writing.items()]

    assert {reply.status_code for reply in replies} == {403}
