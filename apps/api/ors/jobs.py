from apps.api.ors import calls, performing, sessions
from apps.api.ors.models import Call
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import handler
from apps.sandboxes import placement


def _engine(job: Job) -> str:
    sandbox = sessions.episode_of(Call.objects.defer("request").get(job=job).session).sandbox
    return placement.for_container(sandbox) if sandbox else ""


@handler(calls.RUN, "tools", _engine)
def run_tool(job: Job, progress: Progress) -> None:
    call = Call.objects.filter(job=job, finished=False).select_related("session__episode__task").first()
    if call and (result := performing.perform(call)):
        calls.finish(call, result)
