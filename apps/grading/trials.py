"""Everything that a grader may use of a stored submission."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache

from django.conf import settings

from apps.families import set_up_of
from apps.grading.graders import endpoints
from apps.grading.graders.judge import Journal, Judge
from apps.grading.graders.outcome import Item, Materials, Trial
from apps.grading.graders.rubric.evidence import ANSWER, files_of
from apps.grading.meter import StoredMeter
from apps.grading.models import Caller, Grade, Submission, Verdict
from apps.grading.versions import Terms
from apps.jobs.errors import Failure
from apps.jobs.progress import Progress
from apps.sandboxes import frozen, helper_image, placement
from apps.sandboxes.box import Box
from apps.sandboxes.freeze import image_of
from apps.sandboxes.limits import limits_for
from apps.sandboxes.models import Sandbox
from apps.sandboxes.preparation import prepare
from apps.sandboxes.scratch import scratch
from apps.tasks import amendments
from apps.tasks.models import Amendment
from apps.tasks.specs import SandboxSpec, Spec


def spec_of(submission: Submission, terms: Terms) -> Spec:
    return amendments.amended_spec(submission.revision.spec, terms.changes)


def trial_of(
    submission: Submission,
    terms: Terms,
    progress: Progress,
    journal: Journal | None = None,
    patient: bool = False,
    removals: ExitStack | None = None,
    caller: Caller = Caller.LAB,
) -> Trial:
    snapshot = submission.snapshot
    stage = ""

    def say(label: str) -> None:
        nonlocal stage
        stage = label
        progress(label)

    @contextmanager
    def submitted() -> Iterator[Box]:
        assert snapshot is not None
        with placement.near(snapshot):
            image = image_of(snapshot, progress)
            trial.was_copied = True
            say(stage or "Starting a copy of the submission")
            with scratch(
                image, snapshot.sandbox.limits, heartbeat=lambda: progress(stage), removals=removals
            ) as container:
                yield container

    @contextmanager
    def original() -> Iterator[Box]:
        assert snapshot is not None
        sandbox = snapshot.sandbox
        with placement.near(snapshot):
            image = prepare(snapshot.base, set_up_of(submission.task), sandbox.cwd, sandbox.limits, progress)
            with scratch(image, sandbox.limits) as container:
                yield container

    @contextmanager
    def helper() -> Iterator[Box]:
        spec = submission.revision.spec
        assert isinstance(spec, SandboxSpec)
        say("Starting the grader's container")
        with scratch(helper_image.TAG, limits_for(spec), heartbeat=lambda: progress(stage)) as container:
            yield container

    endpoint = endpoints.configured()
    trial = Trial(
        submission.answer,
        submitted,
        original,
        say,
        materials=lambda: _materials(submission, terms, progress),
        helper=helper,
        options=terms.version.options,
        changes=terms.changes,
        begun_at=_begun_at(snapshot.sandbox) if snapshot else 0,
        judge=Judge(
            endpoint,
            settings.MIMO_JUDGE_TIMEOUT_SECONDS,
            settings.MIMO_JUDGE_PARALLEL,
            journal=journal,
            patient=patient,
            meter=StoredMeter(caller),
        )
        if endpoint
        else None,
        earlier=_earlier(submission, terms),
    )
    return trial


def _begun_at(sandbox: Sandbox) -> float:
    """Work that continues a submission began when that did."""
    while sandbox.source:
        sandbox = sandbox.source.sandbox
    return sandbox.first_started_at.timestamp() if sandbox.first_started_at else 0


def _materials(submission: Submission, terms: Terms, progress: Progress) -> Materials:
    folder, snapshot = submission.folder, submission.snapshot
    if folder is None:
        raise Failure("The submission names no task folder, so there is no rubric to grade it by.")
    progress("Collecting the files and databases")
    files = folder.files()
    before = {name: content for name, content in files.items() if name.startswith(("workspace/", "system/"))}
    after = dict(before)
    if snapshot:
        workspace, databases = frozen.workspace_of(snapshot, progress), frozen.databases_of(snapshot)
        after = _under("workspace", workspace) | _under("system", databases)
    if not (snapshot and after.get(f"workspace/{ANSWER}", b"").strip()):
        after[f"workspace/{ANSWER}"] = submission.answer.encode()
    rubric = amendments.amended_rubric(folder, terms.changes)
    return Materials(rubric, files.get("_helpers.py", b"").decode("utf-8-sig"), before, after)


def _under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _earlier(submission: Submission, terms: Terms) -> list[Item]:
    """What the judge has decided since the last reward. A run after a reward asks afresh, as does a draft."""
    if terms.kind != Grade.Kind.OFFICIAL:
        return []
    grades = submission.grades.filter(grader_version=terms.version, kind=Grade.Kind.OFFICIAL, based_on=None)
    rewarded = grades.filter(status=Grade.Status.GRADED).order_by("pk").last()
    since = grades.filter(pk__gt=rewarded.pk if rewarded else 0)
    given = Verdict.objects.filter(grade__in=since, method="llm", score__isnull=False, reused_from=None)
    same = asked_alike(given.select_related("grade__amendment"), submission, terms)
    return [verdict.as_item() for verdict in same]


def asked_alike(verdicts: Iterable[Verdict], submission: Submission, terms: Terms) -> list[Verdict]:
    """Those whose item puts the same to the judge under these terms. An item's hash leaves out its files."""

    @cache
    def asked(amendment: Amendment | None) -> dict[str, object]:
        folder = submission.folder
        items = amendments.amended_rubric(folder, amendments.changes_of(amendment)).items if folder else ()
        return {i.id: (i.method, i.question or i.description, i.pass_anchor, files_of(i)) for i in items}

    now = asked(terms.amendment)
    return [v for v in verdicts if asked(v.grade.amendment).get(v.item_id) == now.get(v.item_id)]
