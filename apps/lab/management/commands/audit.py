import json
import signal
import time
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db.models import QuerySet

from apps.families import FAMILIES
from apps.jobs import runner
from apps.jobs.models import Job
from apps.jobs.progress import terminal_progress
from apps.lab.auditing import audits, estimate, report
from apps.lab.models import Audit
from apps.sandboxes.engine.private import ensure_running
from apps.sandboxes.errors import NoEngine
from apps.tasks import browsing
from apps.tasks.models import Family, Standing, Task

PRINT_SECONDS = 0.5
CHUNK = 500


class Command(BaseCommand):
    help = "Find broken and hackable tasks. With no id and no filter, every task is audited."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("ids", nargs="*", metavar="ID", help="the tasks' ids")
        add("--all", action="store_true", help="every task that the dataset still has")
        add("--family", action="append", choices=Family.values, help="only this family; may be repeated")
        add("--split", action="append", choices=Standing.values, help="only this split; may be repeated")
        add("--search", default="", metavar="TEXT", help="only tasks with these words")
        add("--workers", type=int, metavar="N", help="tasks at once (default: MIMO_AUDIT_WORKERS)")
        add("--repeats", type=int, metavar="N", help=f"regrades that look for flakiness ({audits.REPEATS})")
        add("--no-judge", action="store_true", help="ask no judge, and report its probes as not run")
        add("--dry-run", action="store_true", help="print what it would cost, and stop")
        add(
            "--resume",
            nargs="?",
            const=0,
            type=int,
            metavar="AUDIT",
            help="go on with this or the last audit",
        )
        add("--json", action="store_true", help="print one JSON object for each task")

    def handle(self, *args: Any, **options: Any) -> None:
        for name, least, most in (("workers", 1, audits.MOST_WORKERS), ("repeats", 0, audits.MOST_REPEATS)):
            if options[name] is not None and not least <= options[name] <= most:
                raise CommandError(f"Give --{name} a number from {least} to {most}.")
        audit = self._start(options) if options["resume"] is None else self._resume(options)
        if audit:
            self._follow(audit, options["json"])

    def _start(self, options: dict[str, Any]) -> Audit | None:
        ids = list(dict.fromkeys(options["ids"]))
        if ids and options["all"]:
            raise CommandError("Give either ids or --all.")
        tasks = _chosen(ids, options)
        matching = list(tasks.order_by("pk").values_list("pk", flat=True))
        if not matching:
            raise CommandError("No task matches. See `mimo-console tasks`.")
        repeats = audits.REPEATS if options["repeats"] is None else options["repeats"]
        chosen = audits.Options(repeats, not options["no_judge"], options["workers"])
        cost = estimate.of(tasks, chosen)
        if options["dry_run"] and options["json"]:
            keys = ("tasks", "grades", "judge_calls", "guessed")
            self.stdout.write(json.dumps({key: getattr(cost, key) for key in keys}))
        else:
            self._say(_cost(cost))
        if options["dry_run"]:
            return None
        words = [*(options["family"] or ()), *(options["split"] or ()), options["search"], *ids]
        wanted = set(matching)
        ordered = [each for each in ids if each in wanted] or matching
        return audits.start(", ".join(filter(None, words)) or "All tasks", ordered, chosen)

    def _resume(self, options: dict[str, Any]) -> Audit:
        fixed = ("ids", "all", "family", "split", "search", "no_judge", "dry_run")
        if any(options[name] for name in fixed) or options["repeats"] is not None:
            raise CommandError(
                "An audit is resumed as it was started. Give only --workers and --json with it."
            )
        number = options["resume"]
        if (audit := (Audit.objects.filter(pk=number) if number else Audit.objects.all()).first()) is None:
            raise CommandError(
                f"There is no audit {number or 'yet'}. Start one with `mimo-console audit ID`."
            )
        return audits.resume(audit, workers=options["workers"])

    def _follow(self, audit: Audit, as_json: bool) -> None:
        assert audit.job is not None
        stops: list[int] = []
        printed, printed_at = 0, 0.0
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, frame: stops.append(number))

        def print_finished(*, in_order: bool) -> None:
            nonlocal printed
            rest = audit.tasks.filter(pk__gt=printed)
            if in_order and (gap := rest.filter(finished_at=None).first()):
                rest = rest.filter(pk__lt=gap.pk)
            for result in report.in_full(rest.exclude(finished_at=None)).iterator(CHUNK):
                found = report.as_json(result)
                self.stdout.write(json.dumps(found) if as_json else report.as_text(found))
                printed = result.pk
            self.stdout.flush()

        with terminal_progress() as progress:

            def echo(label: str, done: int | None = None, total: int | None = None, unit: str = "") -> None:
                nonlocal printed_at
                if stops:
                    audits.cancel(audit)
                progress("Stopping" if stops else label, done, total, unit)
                if time.monotonic() - printed_at > PRINT_SECONDS:
                    print_finished(in_order=True)
                    printed_at = time.monotonic()

            sandboxed = [name for name, support in FAMILIES.items() if support.set_up]
            if audit.tasks.filter(finished_at=None, task__family__in=sandboxed).exists():
                with suppress(NoEngine):  # each task says so when it starts
                    ensure_running(progress, create=False)
            job = runner.finish(audit.job, echo)
        print_finished(in_order=False)
        again = f"`mimo-console audit --resume {audit.pk}`"
        if job.state != Job.State.DONE:
            raise CommandError(
                f"{job.error or 'The audit was stopped.'} What is done is kept: {again} goes on."
            )
        if faults := audits.outstanding(audit).count():
            self._say(
                f"Tasks with probes that a fault kept from running: {faults:,}. {again} tries those again."
            )

    def _say(self, words: str) -> None:
        self.stderr.write(words, style_func=str)


def _chosen(ids: list[str], options: dict[str, Any]) -> QuerySet[Task]:
    facets = {name: options[name] for name in ("family", "split") if options[name]}
    tasks = browsing.matches(browsing.Selection(options["search"], facets, with_dropped=bool(ids)))
    if not ids:
        return tasks
    known = set(Task.objects.values_list("pk", flat=True))
    if unknown := [each for each in ids if each not in known]:
        raise CommandError(f"There is no task {', '.join(unknown[:5])}. See `mimo-console tasks`.")
    return tasks.filter(pk__in=ids)


def _cost(cost: estimate.Estimate) -> str:
    judge = f"Judge calls: {'about' if cost.guessed else 'at most'} {cost.judge_calls:,}."
    without = "No judge is asked, so probes that need one are not run."
    judge = without if cost.wants_judge and not cost.has_judge else judge
    return f"Tasks: {cost.tasks:,}. Grades: about {cost.grades:,}. {judge}"
