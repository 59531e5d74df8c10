import json
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.tasks import browsing, splits
from apps.tasks.models import Family, Task, TaskRevision
from apps.tasks.music import corrections


class Command(BaseCommand):
    help = "List tasks, the best matches first. A dropped task is listed only if its id is given."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("ids", nargs="*", metavar="ID", help="the tasks' ids")
        parser.add_argument("--search", default="", metavar="TEXT", help="only tasks with these words")
        parser.add_argument("--family", choices=Family.values, help="only this family")
        parser.add_argument("--split", choices=list(splits.STANDINGS), help="only this split")
        parser.add_argument("--json", action="store_true", help="one JSON object on each line")

    def handle(self, *args: Any, **options: Any) -> None:
        ids = list(dict.fromkeys(options["ids"]))
        chosen = {name: [options[name]] for name in ("family", "split") if options[name]}
        selection = browsing.Selection(options["search"], chosen, with_dropped=bool(ids))
        if ids:
            if unknown := sorted(set(ids) - Task.objects.in_bulk(ids).keys()):
                raise CommandError(f"No task has the id {', '.join(unknown)}. Try `tasks --search TEXT`.")
            found = browsing.matches(selection).in_bulk(ids)
        else:
            ids, found = list(browsing.Found(selection).ids()), browsing.matches(selection).in_bulk()
        tasks = [found[task_id] for task_id in ids if task_id in found]
        width = max((len(task.pk) for task in tasks), default=0)
        extras = _constraints(tasks) if options["json"] else {}
        with suppress(BrokenPipeError):  # as in `tasks | head`
            for task in tasks:
                plain = f"{task.pk:{width}}  {task.family:14}  {task.language}  {task.title}"
                values = _as_json(task) | extras.get(task.pk, {})
                self.stdout.write(json.dumps(values, ensure_ascii=False) if options["json"] else plain)
        if not tasks and not options["json"]:
            empty = not Task.objects.exists()
            self.stderr.write("There are no tasks yet. Run `import_tasks`." if empty else "No task matches.")


def _constraints(tasks: list[Task]) -> dict[str, dict[str, Any]]:
    music = TaskRevision.objects.filter(
        pk__in=[task.revision_id for task in tasks if task.family == Family.MUSIC]
    )
    return {
        revision.task_id: {"constraints": corrections.current(revision).model_dump(mode="json")}
        for revision in music.prefetch_related("promotions__amendment")
    }


def _as_json(task: Task) -> dict[str, Any]:
    return {
        "id": task.pk,
        "family": task.family,
        "language": task.language,
        "title": task.title,
        "category": task.category or None,
        "programming_language": task.programming_language or None,
        "splits": task.splits,
        "excluded": task.exclusion or None,
        "dropped": task.is_dropped,
        "sample": task.is_sample,
        "revision": task.revision_id,
    }
