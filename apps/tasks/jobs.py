from pathlib import Path

from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import handler

IMPORT = "import_tasks"


@handler(IMPORT, lane="interactive")
def import_tasks(job: Job, progress: Progress) -> dict[str, int]:
    # Every command loads this module, and few need pyarrow or the Hub's client.
    if path := job.arguments.get("path"):
        from apps.tasks.importing import import_paths

        return {"import": import_paths([Path(path)], progress).pk}
    from apps.tasks.importing.hub import import_hub

    return {"import": import_hub(job.arguments["revision"], progress).pk}
