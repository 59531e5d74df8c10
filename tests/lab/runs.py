"""Drafts, and runs of them, started as a lead does from the form."""

from django.urls import reverse

from apps.grading.models import JudgeCall
from apps.jobs import runner
from apps.lab.models import Run
from apps.tasks import amendments

NEW = "/lab/runs/new/"


def edited(task, **items):
    return amendments.draft(task.revision, {"items": items}, None, "")


def counted(client, url=NEW, **fields):
    return client.get(url, fields).context["plan"]


def started(client, url=NEW, **fields):
    response = client.post(url, {**fields, "shown": counted(client, url, **fields).token})
    assert response.status_code == 302
    return Run.objects.latest("pk")


def finished(client, judge=None, url=NEW, **fields):
    """With a judge, it must receive exactly the calls that were announced."""
    earlier = len(judge.requests) if judge else 0
    counted_before = JudgeCall.objects.filter(caller="lab").count()
    run = started(client, url, **fields)
    assert runner.finish(run.job).state == "done", run.job.error
    if judge:
        assert len(judge.requests) - earlier == run.calls
        assert JudgeCall.objects.filter(caller="lab").count() - counted_before == run.calls
    return run


def resumed(client, run):
    client.post(reverse("lab:run_resume", args=[run.pk]))
    run.refresh_from_db()
    return runner.finish(run.job)


def changes(run):
    return dict(run.regrades.values_list("submission__answer", "change"))
