import json
from collections import Counter
from dataclasses import asdict
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.grading.constraint_gaps import DEFAULTS, fill
from apps.jobs.errors import Failure
from apps.tasks.models import Family, Standing, Task, TaskRevision


class Command(BaseCommand):
    help = "Ask a language model for the constraints of music tasks that the patterns could not read."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("ids", nargs="*", metavar="ID", help="every music task, if none is given")
        parser.add_argument("--model", default=DEFAULTS.model, help="default: %(default)s")
        parser.add_argument(
            "--reasoning-effort", default=DEFAULTS.reasoning_effort, help="'' for a model that takes none"
        )
        parser.add_argument("--again", action="store_true", help="also tasks that were answered before")
        parser.add_argument("--dry-run", action="store_true", help="list the gaps; ask and change nothing")
        parser.add_argument("--json", action="store_true", help="one JSON object for each task")

    def handle(self, *args: Any, **options: Any) -> None:
        counts: Counter[str] = Counter()
        revisions = _revisions(list(dict.fromkeys(options["ids"])))
        model, effort = options["model"], options["reasoning_effort"]
        try:
            for outcome in fill(revisions, model, effort, again=options["again"], dry_run=options["dry_run"]):
                counts[outcome.status] += 1
                if options["json"]:
                    self.stdout.write(json.dumps(asdict(outcome), ensure_ascii=False))
                elif outcome.status not in ("complete", "answered before"):
                    self.stdout.write(str(outcome))
        except Failure as failure:
            raise CommandError(failure) from None
        if not options["json"]:
            self.stdout.write(", ".join(f"{count:,} {status}" for status, count in counts.items()) + ".")
        if counts["failed"]:
            raise CommandError("Some briefs got no usable reply. Run the command again to try only those.")


def _revisions(ids: list[str]) -> list[TaskRevision]:
    music = Task.objects.filter(family=Family.MUSIC).order_by("pk")
    chosen = music.filter(pk__in=ids) if ids else music.exclude(standing=Standing.DROPPED)
    tasks = chosen.select_related("revision").prefetch_related("revision__promotions__amendment")
    if unknown := sorted(set(ids) - {task.pk for task in tasks}):
        raise CommandError(f"No music task has the id {', '.join(unknown)}. Try `tasks --family music`.")
    if not tasks:
        raise CommandError("There are no music tasks yet. Run `import_tasks`.")
    return [task.revision for task in tasks]
