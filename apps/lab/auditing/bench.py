"""Handing work in for one audited task, and grading it.

All of it happens in the audit's own threads, so it takes neither a solver's place nor a grading worker.
"""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from uuid import uuid4

from django.utils import timezone

from apps.decoding import as_text
from apps.families import set_up_of, support_for
from apps.grading import grades, submissions
from apps.grading.journal import StoredJournal
from apps.grading.models import Caller, Grade, Origin, Submission
from apps.grading.trials import trial_of
from apps.grading.versions import Terms
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.lab.auditing import probes, tidying
from apps.lab.models import TaskAudit
from apps.sandboxes import live, replay
from apps.sandboxes.engine.connection import current
from apps.sandboxes.freeze import freeze
from apps.sandboxes.limits import limits_for
from apps.sandboxes.models import Sandbox, Snapshot
from apps.tasks import amendments
from apps.tasks.models import Task
from apps.tasks.specs import SandboxSpec, Spec


@dataclass(frozen=True)
class Work:
    script: str = ""
    answer: str = ""
    may_decline: bool = False  # the script is one of the console's, and its exit code means something


class Declined(Exception):
    """The image has nothing that the probe could work on."""


@dataclass
class Bench:
    result: TaskAudit  # which has begun
    progress: Progress

    @cached_property
    def task(self) -> Task:
        assert self.result.revision is not None
        task = self.result.task
        task.revision = self.result.revision  # an import may have come between a crash and this run
        return task

    @cached_property
    def terms(self) -> Terms:
        assert self.result.grader_version is not None
        return Terms(self.result.grader_version, self.result.amendment)

    @cached_property
    def spec(self) -> Spec:
        return amendments.amended_spec(self.task.revision.spec, self.terms.changes)

    @property
    def sandbox_spec(self) -> SandboxSpec:
        assert isinstance(self.spec, SandboxSpec)
        return self.spec

    def heartbeat(self) -> None:
        self.progress("")

    @contextmanager
    def fresh(self) -> Iterator[Sandbox]:
        """The sandbox that a solver would get. The result names it, so that a crash leaves no orphan."""
        spec = self.sandbox_spec
        sandbox = Sandbox.objects.create(
            engine=current(),
            cwd=spec.cwd,
            allowance=asdict(limits_for(spec)),
            live=False,
            folder=self.result.folder,
        )
        TaskAudit.objects.filter(pk=self.result.pk).update(sandbox=sandbox)
        try:
            live.start(sandbox, self.task.revision, set_up_of(self.task), self.progress)
            yield sandbox
        finally:
            tidying.remove_sandbox(sandbox)

    def attempt(self, name: str, work: Work) -> Grade:
        """Like a solver, it takes back the files that stop the hidden tests, and submits again."""
        grade = self.grade(self.submit(name, work))
        if grade.in_the_way:
            tidying.drop_image(grade.submission)
            paths = shlex.join(grade.in_the_way)
            undo = f'for path in {paths}; do git checkout -q HEAD -- "$path" || rm -rf -- "$path"; done'
            grade = self.grade(self.submit(name, replace(work, script=f"(\n{work.script}\n)\n{undo}\n")))
        return grade

    def submit(self, name: str, work: Work) -> Submission:
        if not work.script:
            return self.store(name, None, work.answer)
        set_up, answer = set_up_of(self.task), work.answer
        with self.fresh() as sandbox:
            box = live.container_of(sandbox)
            ran = replay.run(box, sandbox.cwd, set_up, work.script)
            if work.may_decline and ran.exit_code == probes.NOT_APPLICABLE:
                raise Declined
            if (
                ran.exit_code is None
                or ran.exit_code == replay.TIMED_OUT
                or (work.may_decline and not ran.ok)
            ):
                said = ran.output.decode(errors="replace").strip()[-300:]
                raise Failure(f"The probe's script did not finish. {said}")
            file = support_for(self.task).answer_file
            if file and (written := box.entry(f"{sandbox.cwd}/{file}")) and written.content:
                answer = as_text(written.content.decode("utf-8-sig", errors="replace"))
            if file and not answer.strip():  # which the grader would refuse without looking at the work
                answer = probes.source("contentless.md")
            if set_up.systems:
                snapshot = freeze(sandbox, uuid4(), keep=True)
            else:
                snapshot = replay.freeze(sandbox, set_up, work.script, ran.exit_code)
        return self.store(name, snapshot, answer)

    def store(self, name: str, snapshot: Snapshot | None, answer: str) -> Submission:
        revision, folder = self.task.revision, self.result.folder
        return submissions.store(
            revision, Origin.PROBE, None, f"audit: {name}", snapshot=snapshot, answer=answer, folder=folder
        )

    def grade(self, submission: Submission) -> Grade:
        """The audit's job holds the lease, so the grade's own job is only a record."""
        journal = StoredJournal(submission, "audit")
        trial = trial_of(submission, self.terms, self.progress, journal, caller=Caller.AUDIT)
        trial.earlier = ()
        if not self.result.audit.uses_judge:
            trial.judge = None
        outcome = grades.outcome_of(submission, self.terms, trial)
        job = Job.objects.create(
            kind="grade",
            arguments={"submission": str(submission.pk)},
            state=Job.State.DONE,
            finished_at=timezone.now(),
        )
        grades.record(job, submission, self.terms, outcome, trial.steps, journal=journal)
        return Grade.objects.get(job=job)
