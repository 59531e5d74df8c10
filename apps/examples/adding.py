"""What `setup --demo` does. Each step finds what an earlier run left, and does only the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from django.conf import settings
from filelock import FileLock

from apps.episodes import headless
from apps.episodes.models import Episode
from apps.episodes.performing import perform
from apps.examples import judging
from apps.examples.written import Example, all_examples
from apps.families import support_for
from apps.grading import submissions
from apps.grading.models import Grade, Origin, Submission
from apps.jobs.errors import Failure
from apps.jobs.progress import Progress, silent
from apps.sandboxes.engine import connection
from apps.tasks import amendments, folders, samples
from apps.tasks.models import Task


@dataclass
class Report:
    added: int = 0
    present: int = 0  # from an earlier run
    no_engine: list[str] = field(default_factory=list)  # the task of each that was left out for want of one
    failures: list[str] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        yield f"Examples: {self.added} added, {self.present} already there. The home page leads to them."
        if self.no_engine:
            tasks = ", ".join(dict.fromkeys(self.no_engine))
            yield f"Left out, as they need a container engine: {len(self.no_engine)}, on {tasks}."
        if self.no_engine or self.failures:
            yield "Run `mimo-console setup --demo` again to add the rest."


def add_examples(progress: Progress = silent) -> Report:
    """The samples must have been imported."""
    report, examples = Report(), all_examples()
    has_engine = not connection.problem()
    with FileLock(settings.MIMO_HOME / "examples.lock"):
        if has_engine:
            _end_interrupted()
        for done, example in enumerate(examples):
            progress("Adding the examples", done, len(examples), "submissions")
            try:
                _add(example, has_engine, report)
            except Failure as failure:
                report.failures.append(f"An example on {example.task} was not added: {failure}")
    return report


def _end_interrupted() -> None:
    """A run that was killed may have left an episode, which holds a sandbox and perhaps a submission."""
    for episode in Episode.objects.filter(origin=Origin.DEMO, ended_at=None):
        headless.wait(episode)
        headless.end(episode, archive=False)


def _add(example: Example, has_engine: bool, report: Report) -> None:
    task = Task.objects.get(pk=example.task)
    stored = task.submissions.filter(origin=Origin.DEMO, author_name=example.author).first()
    if stored and _is_graded(stored):
        report.present += 1
    elif not has_engine and _needs_engine(task):
        report.no_engine.append(task.pk)
    else:
        submission = stored or _submit(example, task)
        if not _is_graded(submission):
            judging.grade(submission, example)
        report.added += 1


def _is_graded(submission: Submission) -> bool:
    return submission.grades.filter(kind=Grade.Kind.OFFICIAL).exclude(status=Grade.Status.FAULT).exists()


def script_of(example: Example) -> str:
    solution = example.reference and samples.reference_solution(example.task)
    return (solution or "") + example.script


def _needs_engine(task: Task) -> bool:
    if folders.has_folder(task):
        folder = folders.obtain(task)
        rubric = amendments.amended_rubric(folder, amendments.changes_in_force(task.revision, folder))
        return any(item.method == "rule" for item in rubric.items)
    return support_for(task).set_up is not None


def _submit(example: Example, task: Task) -> Submission:
    """An episode's grade would ask the judge, so only the families without one have a script."""
    if script := script_of(example):
        return perform(task.revision, Origin.DEMO, example.author, script=script, archive=False)
    answer = example.answer or samples.reference_answer(task.pk) or ""
    folder = folders.obtain(task) if folders.has_folder(task) else None
    return submissions.store(task.revision, Origin.DEMO, None, example.author, answer=answer, folder=folder)
