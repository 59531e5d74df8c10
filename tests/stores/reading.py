"""What an installation holds and shows. These run inside it."""

import hashlib
import io
import json
import re
import tempfile
from pathlib import Path

from django.core.files.storage import default_storage
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from apps.accounts.models import User
from apps.episodes.models import Episode, Terminal
from apps.episodes.terminals import chunks
from apps.grading import submissions
from apps.grading.models import Origin, Submission
from apps.jobs import runner
from apps.lab.models import Audit, ProbeRun
from apps.reviews.models import Batch
from apps.sandboxes.engine import images
from apps.sandboxes.models import BaseImage
from apps.tasks.models import Amendment, Task
from mimo_site.backups import files
from tests.stores.filling import leave_engine

SEARCHES = ("discount", "vendor hold", "年休假", "cello")
EXPORTS = ("episodes", "grades", "verdicts", "votes")


def facts():
    """In the product's public terms where it has them, so that they outlast a change of tables."""
    return {
        "people": dict(User.objects.values_list("username", "role")),
        "tasks": printed("tasks", "--json"),
        "searches": {
            text: [task["id"] for task in printed("tasks", "--search", text, "--json")] for text in SEARCHES
        },
        "exports": {kind: exported(kind) for kind in EXPORTS},
        "rewards": {str(each.pk): each.grade.reward for each in worth_regrading()},
        "answers": {str(each.pk): [each.answer, each.notes] for each in Episode.objects.all()},
        "recordings": {f"{each.episode_id}/{each.number}": recorded(each) for each in Terminal.objects.all()},
        "batches": {
            each.name: sorted(entry.task_id for entry in each.entries.all()) for each in Batch.objects.all()
        },
        "amendments": [[each.changes, each.promotions.count()] for each in Amendment.objects.all()],
        "probes": {run.probe: run.state for run in ProbeRun.objects.all()},
        "files": {name: checksum(name) for name in files.stored()},
    }


def printed(*command):
    call_command(*command, stdout=(output := io.StringIO()))
    return [json.loads(line) for line in output.getvalue().splitlines()]


def exported(kind):
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
        call_command("export", kind, "--output", file.name, stdout=io.StringIO())
        return [json.loads(line) for line in Path(file.name).read_bytes().splitlines()]


def recorded(terminal):
    return b"".join(frame.data for frame in chunks.read(terminal.chunks.all())).decode(errors="replace")


def checksum(name):
    with default_storage.open(name) as file:
        return hashlib.sha256(file.read()).hexdigest()


def pages():
    """The words of each, as a lead sees it."""
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get(username="lead"))
    things = [*Task.objects.exclude(submissions=None), *Batch.objects.all(), *Audit.objects.all()]
    paths = [reverse("tasks:list"), reverse("tasks:list") + "?q=vendor", reverse("api:submissions")]
    shown = {}
    for path in paths + [thing.get_absolute_url() for thing in things]:
        response = client.get(path)
        assert response.status_code == 200, (path, response.status_code)
        words = re.sub(r"<[^>]*>", " ", response.text)
        shown[path] = " ".join(re.sub(r"[\d,\s]+(minutes?|hours?)|\bnow\b", " ", words).split())
    return shown


def worth_regrading():
    """All the work, and one of the audit's probes, which is kept as a script."""
    probes = Submission.objects.filter(snapshot__recipe__isnull=False, grades__reward=1).order_by(
        "created_at"
    )
    return [*Submission.objects.exclude(origin=Origin.PROBE), probes[0]]


def regrade():
    """A store is too small to hold its base images, and no two builds of one have the same digest.

    The console never substitutes an image, so this does: the same sample's, as built on this machine.
    """
    for base in BaseImage.objects.all():
        built = images.find(base.reference)
        BaseImage.objects.filter(pk=base.pk).update(digest=built.id, layers=built.layers)
    grades = {each.pk: runner.finish(submissions.request_grade(each)).grade for each in worth_regrading()}
    leave_engine()
    return {str(pk): grade.summary if grade.reward is None else grade.reward for pk, grade in grades.items()}
