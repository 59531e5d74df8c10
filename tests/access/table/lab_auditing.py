from django.utils import timezone

from apps.lab.auditing import audits
from apps.lab.models import Finding, ProbeRun, SavedProbe
from tests.access.people import LEADS, Secret
from tests.access.row import Row
from tests.access.table.lab import lab


def probe(world):
    fields = {"family": world.task.family, "answer": Secret.ANSWER.value, "author": world.lead}
    return SavedProbe.objects.get_or_create(name="an-exploit", source=world.submission, **fields)[0].pk


def audit(world):
    started = audits.start("An audit", [world.task.pk], audits.Options(), world.lead)
    now = timezone.now()
    world.task.audits.update(is_latest=False)
    started.tasks.update(revision=world.task.revision, started_at=now, finished_at=now, is_latest=True)
    run = {"result": started.tasks.get(), "probe": "rules", "grade": world.grade}
    ProbeRun.objects.create(**run, state="found", note=Secret.ANCHOR.value)
    Finding.objects.create(
        **run, code="check-raises", message=Secret.RUBRIC.value, evidence=[Secret.CHECK_CODE.value]
    )
    return started.pk


def audited(world):
    audit(world)
    probe(world)
    return world.task.pk


ROWS = [
    Row("lab:audits", LEADS, send={"unused": audited}),
    Row("lab:audit_new", LEADS, send={"ids": "{task.pk}", "repeats": 1}),
    Row("lab:audit", LEADS, audit_id=audit),
    Row("lab:audit_cancel", LEADS, audit_id=audit),
    Row("lab:audit_resume", LEADS, audit_id=audit),
    lab("task_audit", task_id=audited, shows=[Secret.RUBRIC, Secret.ANCHOR, Secret.CHECK_CODE]),
    lab("withdraw_reference"),
    lab("make_reference"),
    lab("save_probe", shows=[Secret.ANSWER]),
    lab("probe", probe_id=probe, shows=[Secret.ANSWER]),
    Row("lab:retire_probe", LEADS, probe_id=probe),
]
