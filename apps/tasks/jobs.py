import os
from pathlib import Path

from django.conf import settings

from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import handler

IMPORT = "import_tasks"


@handler(IMPORT, lane="interactive")
def import_tasks(job: Job, progress: Progress) -> dict[str, int]:
    # Every command loads this module, and few need pyarrow or the Hub's client.
    if path := job.arguments.get("path"):
        from apps.tasks.importing import import_paths

        if settings.MIMO_TEAM and not os.path.lexists(os.path.expanduser(path)):  # noqa: PTH111
            raise Failure(
                f"The worker that took this import does not see {path}. Mount it at that path on every "
                "worker, or run `mimo-console import_tasks` on the machine that has it."
            )
        return {"import": import_paths([Path(path)], progress).pk}
    from apps.tasks.importing.hub import import_hub

    return {"import": import_hub(job.arguments["revision"], progress).pk}
