"""An export that a person takes from the page. What it shows them is noted before it is sent."""

from collections.abc import Iterator

from apps.accounts.models import User
from apps.api.exporting.tables import TABLES, Row, Selection
from apps.api.trajectories.exporting import files as trajectories
from apps.episodes import assessing
from apps.episodes.models import Episode
from apps.grading.models import Submission
from apps.jobs.errors import Failure
from apps.reviews import seeing
from apps.tasks.models import Task


def require_assessed(user: User) -> None:
    """A file that left their score out would pass for a whole one."""
    if episode := assessing.awaited_from(user).first():
        raise Failure(f"An export would show you your score on {episode.task_id}. Assess that episode first.")


def slices_for(user: User, kind: str, selection: Selection) -> Iterator[list[Row]]:
    for rows in TABLES[kind].slices(selection):
        require_assessed(user)
        seeing.expose_all(user, Task.objects.filter(pk__in={row["task"] for row in rows}), f"Exported {kind}")
        submissions = {row["submission"] for row in rows} - {None}
        seeing.note_sightings(user, Submission.objects.filter(pk__in=submissions))
        yield rows


def trajectories_for(user: User, suffix: str, selection: Selection) -> Iterator[bytes]:
    def noted(episode: Episode) -> None:
        require_assessed(user)
        seeing.expose_all(user, Task.objects.filter(pk=episode.task_id), f"Exported {trajectories.KIND}")
        seeing.note_sightings(user, episode.submissions.all())

    return trajectories.write(suffix, trajectories.each_of(trajectories.chosen(selection), noted))
