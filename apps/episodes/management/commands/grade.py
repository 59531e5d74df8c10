import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.episodes import headless
from apps.episodes.errors import Refused
from apps.episodes.models import Episode
from apps.families import support_for
from apps.grading import reports
from apps.jobs.errors import Failure
from apps.jobs.progress import Progress, terminal_progress
from apps.jobs.termination import exit_on_sigterm
from apps.sandboxes.engine.private import ensure_running
from apps.sandboxes.errors import NoEngine
from apps.tasks.models import Task


class Command(BaseCommand):
    help = "Run one whole episode without a browser: act as the solver, submit, and print the grade."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", help="the task's id")
        parser.add_argument("--patch", type=Path, help="a patch to apply in the working folder")
        parser.add_argument("--script", type=Path, help="a shell script to run there, after any patch")
        parser.add_argument("--answer", type=Path, help="a text file with the final answer")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    @exit_on_sigterm()
    def handle(self, *args: Any, **options: Any) -> None:
        task = Task.objects.filter(pk=options["id"]).first()
        if task is None:
            raise CommandError(f"There is no task {options['id']}. See `mimo-console tasks`.")
        patch = _bytes(options["patch"])
        script, answer = _text(options["script"]), _text(options["answer"])
        has_sandbox = support_for(task).set_up is not None
        if (patch or script) and not has_sandbox:
            raise CommandError(f"{task.pk} has no sandbox for a patch or a script. Give --answer.")
        episode = None
        try:
            try:
                with terminal_progress() as progress:
                    if has_sandbox:
                        with suppress(NoEngine):  # the episode says so when it starts
                            ensure_running(progress, create=False)
                    episode = headless.begin(task, progress)
                    self._solve(episode, patch, script, progress)
                    report = reports.as_json(headless.hand_in(episode, answer, progress))
            except Refused as refusal:
                report = reports.without_grade(task, "rejected", str(refusal))
            except Failure as failure:
                report = reports.without_grade(task, "fault", str(failure))
            self.stdout.write(
                json.dumps(report, ensure_ascii=False) if options["json"] else reports.as_text(report)
            )
            self.stdout.flush()  # archiving a large image takes minutes, and the grade need not wait
        finally:
            if episode:
                with terminal_progress() as progress:
                    for problem in headless.end(episode, progress):
                        self.stderr.write(f"Left for the server to try again: {problem}")
        if report["status"] == "fault":
            raise SystemExit(1)

    def _solve(self, episode: Episode, patch: bytes, script: str, progress: Progress) -> None:
        headless.apply_patch(episode, patch)
        if script:
            progress("Running the script")
            ran = headless.run_file(episode, "bash", script.encode())
            self.stderr.write(ran.output, style_func=str, ending="")
            if ran.exit_code:
                self.stderr.write(f"The script exited with {ran.exit_code}. Its work is submitted as it is.")


def _bytes(path: Path | None) -> bytes:
    try:
        return path.read_bytes() if path else b""
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error


def _text(path: Path | None) -> str:
    try:
        return _bytes(path).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise CommandError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
