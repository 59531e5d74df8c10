from functools import partial

from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import handler
from apps.lab.models.trying import Run
from apps.lab.trying import planning, regrading, tuning
from apps.lab.trying.working import work_through
from apps.sandboxes import placement


@handler(planning.JOB, "regrading", placement.any_engine)
def carry_out(job: Job, progress: Progress) -> None:
    run = Run.objects.select_related("version").get(pk=job.arguments["run"])
    if run.kind == Run.Kind.TUNING:
        submissions = (
            run.readings.order_by("item__submission").values_list("item__submission", flat=True).distinct()
        )
        work_through(
            list(submissions.filter(done=False)), submissions.count(), partial(tuning.read, run), progress
        )
    else:
        left = run.regrades.filter(change="").order_by("pk").values_list("pk", flat=True)
        work_through(list(left), run.regrades.count(), regrading.regrade, progress)
