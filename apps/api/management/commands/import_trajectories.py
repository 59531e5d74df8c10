import json
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.api.models import ImportedTrajectory, TrajectoryImport
from apps.api.trajectories.importing import files, limits, matching, run
from apps.jobs.errors import Failure
from apps.jobs.progress import terminal_progress
from apps.jobs.termination import exit_on_sigterm
from apps.sandboxes.engine.private import ensure_running
from apps.sandboxes.errors import NoEngine


class Command(BaseCommand):
    help = f"Store ATIF trajectories as episodes, and grade their final work. At most {limits.IN_WORDS}."

    def add_arguments(self, parser: CommandParser) -> None:
        about = "an ATIF file, a folder of them, a Harbor job or trial folder, or a zip archive"
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=about)
        parser.add_argument("--task", metavar="ID", help="the task of trajectories that do not tell theirs")
        parser.add_argument("--no-grade", action="store_true", help="only store them")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    @exit_on_sigterm()
    def handle(self, *args: Any, **options: Any) -> None:
        paths: list[Path] = options["paths"]
        try:
            record = TrajectoryImport.objects.create(
                name=", ".join(path.absolute().name for path in paths)
                .encode(errors="replace")
                .decode()[:200],
                tasks={run.EVERY: matching.require(options["task"]).pk} if options["task"] else {},
                grades=not options["no_grade"],
            )
            with terminal_progress() as progress, ExitStack() as opened:
                if record.grades:
                    with suppress(NoEngine):  # an answer that needs one says so
                        ensure_running(progress, create=False)
                report = run.run(record, files.on_disk(paths, opened), progress)
        except Failure as failure:
            raise CommandError(str(failure)) from None
        except KeyboardInterrupt:
            raise CommandError("Interrupted. Run the same command again to finish.", returncode=130) from None
        if options["json"]:
            entries = record.trajectories.select_related("episode__accepted").order_by("episode__created_at")
            episodes = [_result(entry) for entry in entries.prefetch_related("episode__accepted__grades")]
            printed = {"import": record.pk, **report.model_dump(), "episodes": episodes}
            self.stdout.write(json.dumps(printed))
        else:
            advice = "Where the task is unknown, import the file again with --task ID."
            self.stdout.write(report.as_text(advice) if report.unknown else report.as_text())
        if report.bad or report.has_faults:
            raise SystemExit(1)


def _result(entry: ImportedTrajectory) -> dict[str, Any]:
    episode, grade = entry.episode, entry.episode.grade
    return {
        "file": entry.file,
        "episode": str(episode.pk),
        "id": episode.task_id,
        "author": episode.solver_name,
        "steps": entry.steps,
        "imported_rewards": entry.rewards,
        "submission": episode.accepted_id and str(episode.accepted_id),
        **{name: getattr(grade, name, None) for name in ("status", "reward", "reward_min", "reward_max")},
        "note": episode.reason or entry.caution,
    }
