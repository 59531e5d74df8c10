from apps.api.ors import calls, performing
from apps.api.ors.models import Call
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import handler


@handler(calls.RUN, "tools")
def run_tool(job: Job, progress: Progress) -> None:
    call = Call.objects.filter(job=job, finished=False).select_related("session__episode__task").first()
    if call and (result := performing.perform(call)):
        calls.finish(call, result)
