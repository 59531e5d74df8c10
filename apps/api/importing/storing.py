"""Storing a file's rows, each at most once."""

from dataclasses import dataclass, field

from django.db import transaction

from apps.api.importing import rows
from apps.api.importing.rows import Row
from apps.api.models import AnswerImport, ImportedAnswer
from apps.grading import submissions
from apps.grading.graders.rubric.evidence import ANSWER, files_of
from apps.grading.models import Origin
from apps.jobs.errors import Failure
from apps.jobs.progress import Progress
from apps.tasks import amendments, folders
from apps.tasks.models import Task, TaskFolder

NAMED = 5  # tasks in a note


@dataclass
class Store:
    record: AnswerImport
    progress: Progress
    stateful: set[str] = field(default_factory=set)  # tasks whose rubric looks past a bare answer
    _folders: dict[str, TaskFolder | str] = field(default_factory=dict)  # or why there is none

    def add(self, row: Row) -> tuple[ImportedAnswer, bool]:
        """The entry, and whether it had no submission before."""
        task = Task.objects.select_related("revision", "source").filter(pk=row.task_id).first()
        if task is None:
            raise Failure(f"There is no task {row.task_id[:200]}. Check the id, or import the task first.")
        rows.check(row, task)
        known = ImportedAnswer.objects.filter(pk=row.fingerprint).first()
        if row.patch:
            folder = None
        else:
            folder = known.submission.folder if known and known.submission else self._folder(task)
        if folder and _looks_past_the_answer(task, folder):
            self.stateful.add(task.pk)
        fields = {"revision": task.revision, "author_name": row.author}
        with transaction.atomic():
            work = {"answer": row.answer, "patch": row.patch} if row.patch else {}
            entry, is_new = ImportedAnswer.objects.get_or_create({**fields, **work}, pk=row.fingerprint)
            if is_new and not row.patch:
                entry.submission = submissions.store(
                    task.revision, Origin.IMPORT, None, row.author, answer=row.answer, folder=folder
                )
                entry.save()
            self.record.answers.add(entry)
        return entry, is_new or entry.submission_id is None

    def notes(self) -> list[str]:
        if not self.stateful:
            return []
        names = ", ".join(sorted(self.stateful)[:NAMED])
        more = f" and {len(self.stateful) - NAMED:,} more" if len(self.stateful) > NAMED else ""
        return [
            "An answer alone changes no document and no system, so rubric items that check those saw them as "
            "the task begins: one that wants a change fails, and one that wants none passes. "
            f"This concerns {names}{more}."
        ]

    def _folder(self, task: Task) -> TaskFolder | None:
        if task.pk not in self._folders:
            if not folders.has_folder(task):
                return None
            try:
                self._folders[task.pk] = folders.obtain(task, self.progress)
            except Failure as failure:
                self._folders[task.pk] = str(failure)
        if isinstance(found := self._folders[task.pk], str):
            raise Failure(found)
        return found


def _looks_past_the_answer(task: Task, folder: TaskFolder) -> bool:
    rubric = amendments.amended_rubric(folder, amendments.changes_in_force(task.revision, folder))
    return any(item.method == "rule" or set(files_of(item)) - {ANSWER} for item in rubric.items)
