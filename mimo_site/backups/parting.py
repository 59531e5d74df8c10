"""Making a restored installation one of its own, which leaves the original's containers alone."""

from django.utils import timezone

from apps.episodes import lifecycle
from apps.episodes.models import Episode, State
from apps.episodes.transitions import changing
from apps.jobs.models import Job
from apps.sandboxes.models import Engine, Installation, Sandbox, Scratch, new_installation_id

REASON = "The console was restored from a backup, which does not hold the files of an open sandbox."


def part_from_original() -> int:
    """Return how many episodes this ended. Containers go by their rows' ids, so a new name is not enough."""
    now = timezone.now()
    Installation.objects.update(name=new_installation_id())
    Scratch.objects.all().delete()
    Engine.objects.all().delete()  # its own workers will report theirs
    Sandbox.objects.filter(removed_at=None).update(live=False, removed_at=now)
    Job.objects.filter(kind="keep_changes", state__in=Job.OPEN).update(
        state=Job.State.CANCELLED, finished_at=now, lease_until=None
    )
    stranded = Episode.objects.filter(ended_at=None, sandbox__isnull=False)
    episodes = list(stranded.exclude(state=State.SUBMITTING, job__kind="grade"))
    for episode in episodes:
        with changing(episode):
            lifecycle.lapse(episode, REASON)
    return len(episodes)
