"""What the workbench shows about an episode. Everything here may be seen by its solver."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from apps.episodes import clock, submitting, watching
from apps.episodes.models import Episode, State, Terminal
from apps.grading.models import Grade
from apps.jobs.progress import amount

Status = dict[str, Any]
# All that a status is made from.
COLUMNS = (
    *("solver", "debugger", "state", "reason", "ended_at", "active_at"),
    *("banked_seconds", "clock_since", "time_limit", "sandbox__disk_bytes", "sandbox__allowance"),
    *("job__state", "job__label", "job__done", "job__total", "job__unit"),
)


def status_of(episode: Episode) -> Status:
    return statuses_of([episode])[episode.pk]


def statuses_of(episodes: Sequence[Episode]) -> dict[UUID, Status]:
    """In as few queries for many as for one, but for those whose submission was refused."""
    ids = [episode.pk for episode in episodes]
    terminals = defaultdict(list)
    still_open = Terminal.objects.filter(episode__in=ids, closed_at=None)
    for pk, number in still_open.values_list("episode", "number"):
        terminals[pk].append(number)
    watchers = watching.watchers(ids)
    jobs = [episode.job_id for episode in episodes if episode.state == State.ACTIVE and episode.job_id]
    rejections = Grade.objects.filter(job__in=jobs, status=Grade.Status.REJECTED)
    refused = set(rejections.values_list("job", flat=True))
    return {
        episode.pk: _status(
            episode,
            terminals[episode.pk],
            watchers[episode.pk],
            submitting.refusal(episode) if episode.job_id in refused else None,
        )
        for episode in episodes
    }


def _status(episode: Episode, terminals: list[int], watchers: list[str], refusal: Grade | None) -> Status:
    job = episode.job if episode.job and episode.job.is_open else None
    return {
        "state": episode.state,
        "open": episode.is_open,
        "reason": episode.reason,
        "seconds": episode.seconds,
        "time_limit": episode.time_limit,
        "clock_running": episode.clock_since is not None,
        "idle_stop_in": clock.idle_warning(episode),
        "disk_bytes": episode.sandbox.disk_bytes if episode.sandbox else 0,
        "disk_limit": episode.sandbox.disk_limit if episode.sandbox else 0,
        "job": job
        and {
            "label": job.stage,
            "done": job.done,
            "total": job.total,
            "amount": amount(job.done, job.total, job.unit),
        },
        "terminals": terminals,
        "watchers": watchers,
        "refusal": refusal and {"id": refusal.pk, "summary": refusal.summary, "files": refusal.in_the_way},
    }
