from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.jobs.errors import Failure
from apps.jobs.progress import Progress, terminal_progress
from apps.tasks import folders
from apps.tasks.importing.hub import HubFailure
from apps.tasks.models import Family, Standing, Task, TaskFolder

PATIENCE = 3  # failures of the Hub in a row


class Command(BaseCommand):
    help = "Download and store the folders of knowledge-work tasks now, so that starting one need not wait."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("ids", nargs="*", metavar="ID", help="the tasks' ids")
        parser.add_argument("--all", action="store_true", help="every knowledge-work task: some 13 GB")

    def handle(self, *args: Any, **options: Any) -> None:
        if bool(options["ids"]) == options["all"]:
            raise CommandError("Give either the ids of tasks, or --all.")
        tasks = _every() if options["all"] else _named(list(dict.fromkeys(options["ids"])))
        before = set(TaskFolder.objects.values_list("pk", flat=True))
        counts = dict.fromkeys(["fetched", "already here", "failed"], 0)
        unanswered = 0
        with terminal_progress() as progress:
            for number, task in enumerate(tasks, 1):
                try:
                    folder = folders.obtain(
                        task, _titled(progress, f"{number:,} of {len(tasks):,}: {task.pk}")
                    )
                except Failure as failure:
                    self.stdout.write(f"{task.pk}: {failure}")
                    counts["failed"] += 1
                    unanswered = unanswered + 1 if isinstance(failure, HubFailure) else 0
                    if unanswered == PATIENCE and number < len(tasks):
                        counts["not tried"] = len(tasks) - number
                        break
                else:
                    counts["already here" if folder.pk in before else "fetched"] += 1
                    unanswered = 0
        self.stdout.write(", ".join(f"{count:,} {what}" for what, count in counts.items()) + ".")
        if counts["failed"]:
            raise CommandError("Some folders are not here. Run the command again to try only those.")


def _every() -> list[Task]:
    tasks = Task.objects.filter(family=Family.GENERAL).exclude(standing=Standing.DROPPED).order_by("pk")
    if not tasks:
        raise CommandError("There are no knowledge-work tasks yet. Run `import_tasks`.")
    return list(tasks)


def _named(ids: list[str]) -> list[Task]:
    found = Task.objects.in_bulk(ids)
    if unknown := [task_id for task_id in ids if task_id not in found]:
        raise CommandError(f"No task has the id {', '.join(unknown)}. Try `tasks --search TEXT`.")
    return [found[task_id] for task_id in ids]


def _titled(progress: Progress, title: str) -> Progress:
    def report(label: str, done: int | None = None, total: int | None = None, unit: str = "") -> None:
        progress(title, done, total, unit)

    return report
