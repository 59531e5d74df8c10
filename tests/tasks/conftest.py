import pytest

from apps.episodes.models import Episode, Purpose, State
from apps.grading.models import Grade, GraderVersion, Submission
from apps.jobs.models import Job
from apps.tasks.importing import import_paths
from apps.tasks.report import Report
from tests.support.rows import write_dataset


@pytest.fixture
def load(db, tmp_path):
    """Write rows as a dataset folder, import it, and return the report."""

    def load(*rows, folder="dataset", samples=False):
        record = import_paths([write_dataset(tmp_path / folder, rows)], samples=samples)
        return Report.model_validate(record.report)

    return load


@pytest.fixture
def attempt(db):
    """Record an episode. Each of `grades` is a reward, or a status that has none."""

    def attempt(user, task, *grades, state=State.SUBMITTED, purpose=Purpose.BASELINE):
        about = {"task": task, "revision": task.revision}
        episode = Episode(solver=user, state=state, purpose=purpose, banked_seconds=754, **about)
        if state not in (State.ACTIVE, State.PAUSED, State.STOPPED):
            episode.ended_at = episode.active_at
        if grades:
            episode.accepted = Submission.objects.create(author=user, origin="human", **about)
        for grade in grades:
            Grade.objects.create(
                submission=episode.accepted,
                job=Job.objects.create(state=Job.State.DONE),
                revision=task.revision,
                grader_version=GraderVersion.objects.get_or_create(family=task.family, number=1)[0],
                **({"status": grade} if isinstance(grade, str) else {"status": "graded", "reward": grade}),
            )
        episode.save()
        return episode

    return attempt
