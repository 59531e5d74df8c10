from apps.grading import submissions, versions
from apps.lab.models import Reading, Regrade, Run
from apps.lab.trying import flips, planning
from tests.access.people import LEADS, Secret
from tests.access.row import Row
from tests.access.table.lab import lab


def _run(world, kind):
    version = world.grade.grader_version
    run = Run.objects.create(kind=kind, family=version.family, version=version, calls=1, author=world.lead)
    return planning.proceed(run, world.lead)


def run_with_a_flip(world):
    run = _run(world, Run.Kind.DRAFT)
    regrade = Regrade(run=run, submission=world.submission, version=run.version)
    flips.note(regrade, world.grade, world.grade)
    regrade.flips, regrade.lowered = [{"id": Secret.RUBRIC.value, "before": 1, "after": 0}], 1
    regrade.change = Regrade.Change.ITEMS
    regrade.save()
    return run.pk


def reading(world):
    sent = {"request": {"messages": [{"role": "user", "content": Secret.ANCHOR.value}]}}
    found = {
        "done": True,
        "people": 0,
        "before": 1,
        "first": 0,
        "reason": Secret.JUDGE.value,
        "exchanges": [sent],
    }
    return Reading.objects.create(run=_run(world, Run.Kind.TUNING), item=world.item, held_out=False, **found)


def rerun(world):
    return submissions.request_grade(
        world.submission, world.lead, terms=versions.draft_terms(world.submission)
    ).pk


ROWS = [
    lab("rerun", pk="{grade.pk}"),
    lab("rerunning", pk="{grade.pk}", job_id=rerun),
    Row("lab:runs", LEADS),
    Row("lab:run_new", LEADS, send={"version": "{grade.grader_version_id}"}),
    Row("lab:run", LEADS, pk=run_with_a_flip, shows=[Secret.RUBRIC]),
    Row("lab:run_resume", LEADS, pk=run_with_a_flip),
    Row("lab:tune", LEADS),
    Row("lab:tuning", LEADS, pk=lambda world: reading(world).run_id, shows=[Secret.JUDGE]),
    Row("lab:tuning_look", LEADS, pk=lambda world: reading(world).run_id),
    lab("reading", pk=lambda world: reading(world).pk, shows=[Secret.ANCHOR]),
]
