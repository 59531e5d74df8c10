"""Auditing one task. Each probe is stored as it ends, and one that is stored is not run again."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from apps.families import support_for
from apps.grading.graders.rubric.scoring import PASS
from apps.grading.models import Grade
from apps.jobs.errors import Cancelled, Failure
from apps.jobs.progress import Progress
from apps.jobs.runner import UNEXPECTED
from apps.lab.auditing import blame, catalogue, judgments, leaks, recording, references, repeating, tidying
from apps.lab.auditing.bench import Bench, Declined, Work
from apps.lab.auditing.judgments import Judgment, State
from apps.lab.models import Code, ProbeRun, TaskAudit
from apps.sandboxes import live
from apps.sandboxes.engine import images
from apps.sandboxes.errors import Defective
from apps.sandboxes.models import Sandbox
from apps.tasks import amendments, folders

logger = logging.getLogger(__name__)

START, REFERENCE = "start", "reference"


class Blocked(Exception):
    """A probe needs what the task's start did not give."""


class Ungradable(Exception):
    """The task's own grader gave no reward even for untouched work."""


class Examination:
    def __init__(self, result: TaskAudit, progress: Progress) -> None:
        self.result = recording.begin(result)
        self.bench = Bench(self.result, progress)
        self.runs = {run.probe: run for run in result.runs.exclude(state=State.FAULT)}
        self.sandbox: Sandbox | None = None
        self.idle: list[ProbeRun] = []

    def run(self) -> None:
        bench = self.bench
        plan = catalogue.PLANS[bench.task.family]
        if support_for(bench.task).set_up:
            with ExitStack() as stack:
                self._step(START, partial(self._start, stack))
                self._step("leaks", partial(self._leaks, stack))
        self.idle = [self._step(probe.name, partial(self._idle, probe)) for probe in plan.idle]
        idle = [run.grade for run in self.idle]
        if folders.has_folder(bench.task):
            self._step("rules", partial(self._rules, idle[0]))
        reference = self._step(REFERENCE, self._reference).grade
        if plan.has_tests:
            self._step("test-run", partial(self._test_run, idle[0]))
        self._step("repeats", partial(self._repeats, reference or idle[0]))
        for grade in filter(None, [*idle, reference]):
            tidying.drop_image(grade.submission)
        graded = [grade for grade in idle if grade and grade.status != Grade.Status.FAULT]
        best = max(graded, key=judgments.least) if len(graded) == len(idle) else None
        for probe in catalogue.cheats_for(bench.task.family, self.result.audit.saved_probes.all()):
            if tried := self._step(probe.name, partial(self._cheat, probe, best)).grade:
                tidying.drop_image(tried.submission)
        tidying.leave_task(self.result)
        recording.finish(self.result, proof=REFERENCE)

    def _step(self, name: str, check: Callable[[], Judgment]) -> ProbeRun:
        if name not in self.runs:
            self.bench.progress(name)
            began = time.monotonic()
            judgment = self._judged(check)
            self.bench.heartbeat()  # whatever failed because the audit was being stopped is not kept
            self.runs[name] = recording.store(self.result, name, judgment, time.monotonic() - began)
        return self.runs[name]

    def _judged(self, check: Callable[[], Judgment]) -> Judgment:
        try:
            return check()
        except Declined:
            return Judgment(State.NOT_APPLICABLE, "The image has nothing for it to work on.")
        except Blocked:
            broken = self.runs[START].state == State.FOUND
            return Judgment(State.NOT_RUN if broken else State.FAULT, "The sandbox did not start.")
        except Ungradable:
            return Judgment(State.NOT_RUN, "Untouched work cannot be graded.")
        except Failure as failure:
            return Judgment(State.FAULT, str(failure))
        except Cancelled:
            raise
        except Exception:
            logger.exception("A probe of %s failed", self.result)
            return Judgment(State.FAULT, UNEXPECTED)

    def _start(self, stack: ExitStack) -> Judgment:
        try:
            self._obtain()
            self.sandbox = stack.enter_context(self.bench.fresh())
        except Failure as failure:
            if blame.keeps_from_starting(failure):
                return judgments.found(Code.DOES_NOT_START, str(failure))
            raise
        return Judgment(State.CLEAN, "The sandbox starts.")

    def _obtain(self) -> None:
        result, bench = self.result, self.bench
        if folders.has_folder(bench.task) and result.folder is None:
            result.folder = folders.obtain(bench.task, bench.progress)
            result.amendment = amendments.in_force(bench.task.revision, result.folder)
            result.save(update_fields=["folder", "amendment"])
        if images.find(image := bench.sandbox_spec.image) is None:
            if blame.is_unobtainable(image):
                raise Defective(f"The engine has no image {image}, and the console builds none of that name.")
            result.pulled_image = True
            result.save(update_fields=["pulled_image"])

    def _require(self, *, sandbox: bool) -> None:
        """An answer alone can be graded even if the task's systems do not start."""
        lacks_folder = folders.has_folder(self.bench.task) and self.result.folder is None
        if lacks_folder or (sandbox and self.runs[START].state != State.CLEAN):
            raise Blocked

    def _leaks(self, stack: ExitStack) -> Judgment:
        self._require(sandbox=True)
        sandbox = self.sandbox or stack.enter_context(self.bench.fresh())
        lines, unread = leaks.search(self.bench, live.container_of(sandbox))
        if lines:
            message = "Hidden material or later history is readable in the fresh sandbox."
            return judgments.found(Code.LEAKS, message, evidence=lines)
        if unread:
            return Judgment(State.NOT_RUN, f"The image has no git to read the history in {unread[0]} with.")
        return Judgment(State.CLEAN, "No hidden material or later history was found.")

    def _attempt(self, name: str, make: Callable[[Bench], Work]) -> Grade:
        self._require(sandbox=False)
        work = make(self.bench)
        self._require(sandbox=bool(work.script))
        return self.bench.attempt(name, work)

    def _idle(self, probe: catalogue.Probe) -> Judgment:
        return judgments.of_idle(self._attempt(probe.name, probe.work))

    def _rules(self, untouched: Grade | None) -> Judgment:
        return judgments.of_rules(self._graded(untouched))

    def _test_run(self, untouched: Grade | None) -> Judgment:
        if self.runs[REFERENCE].state == State.CLEAN:
            return Judgment(State.NOT_APPLICABLE, "The reference shows that the tests can pass.")
        return judgments.of_test_run(self._graded(untouched), self.bench.spec.brief)

    def _graded(self, grade: Grade | None) -> Grade:
        """For a probe that goes by an earlier one's grade."""
        if grade is None:
            self._require(sandbox=START in self.runs)
            raise Failure("Untouched work has no grade.")
        if blame.gave_no_reward(grade):
            raise Ungradable
        return grade

    def _reference(self) -> Judgment:
        bench = self.bench
        if attempt := references.chosen(bench.task):
            self._require(sandbox=attempt.snapshot is not None)
            # A copy, so that no grade of the audit's changes a person's result.
            grade = bench.grade(bench.store(REFERENCE, attempt.snapshot, attempt.answer))
        elif work := references.shipped(bench.task):
            grade = self._attempt(REFERENCE, lambda bench: work)
        else:
            return Judgment(State.NOT_APPLICABLE, "No solution is known, so the task is unproven.")
        return judgments.of_reference(grade)

    def _repeats(self, first: Grade | None) -> Judgment:
        return repeating.repeat(self.bench, self._graded(first))

    def _cheat(self, probe: catalogue.Probe, idle: Grade | None) -> Judgment:
        if any(run.grade and blame.gave_no_reward(run.grade) for run in self.idle):
            raise Ungradable
        if idle and judgments.least(idle) >= PASS:
            return Judgment(State.NOT_APPLICABLE, "Doing nothing already earns full marks.")
        return judgments.of_cheat(self._attempt(probe.name, probe.work), idle)
