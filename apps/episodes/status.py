"""What the workbench shows about an episode. Everything here may be seen by its solver."""

from typing import Any

from apps.episodes import clock, submitting, watching
from apps.episodes.models import Episode, State
from apps.jobs.progress import amount


def status_of(episode: Episode) -> dict[str, Any]:
    job = episode.job if episode.job and episode.job.is_open else None
    refusal = submitting.refusal(episode) if episode.state == State.ACTIVE else None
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
        "terminals": list(episode.terminals.filter(closed_at=None).values_list("number", flat=True)),
        "watchers": watching.watchers(episode),
        "refusal": refusal and {"id": refusal.pk, "summary": refusal.summary, "files": refusal.in_the_way},
    }
