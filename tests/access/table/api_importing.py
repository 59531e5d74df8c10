"""Imported trajectories, and the comparison of a task's attempts."""

from apps.api.models import TrajectoryImport
from apps.api.trajectories.atif import Trajectory
from apps.api.trajectories.importing import harbor, storing
from apps.api.views import comparing, trajectory_reading
from apps.tasks.exposure import expose
from tests.access.people import LEADS, OPENED, REVIEWERS, Person, Secret
from tests.access.row import Row
from tests.support.trajectories import calls, document, says


def _opened(world, task, reason):
    for person in OPENED | {Person.DEMOTED}:
        expose(world.users[person], task, reason)


def _episode(world):
    steps = calls("bash", Secret.CALL.value), says(Secret.MODEL_ANSWER.value)
    trajectory = Trajectory.model_validate(document(*steps, answer=Secret.MODEL_ANSWER.value))
    entry = storing.store(trajectory, harbor.Trial(), world.task, "by its brief", "a.json")[0]
    _opened(world, world.task, trajectory_reading.reason_for(entry))
    return entry.episode_id


def _compared(name):
    def task(world):
        _opened(world, getattr(world, name), comparing.REASON)
        return getattr(world, name).pk

    return task


ROWS = [
    Row("api:trajectories", REVIEWERS, send={"q": lambda world: _episode(world) and ""}),
    Row("api:trajectory_import", LEADS),
    Row("api:trajectory_import_report", LEADS, import_id=lambda _: TrajectoryImport.objects.create().pk),
    Row("api:trajectory", REVIEWERS, episode_id=_episode, shows=[Secret.CALL, Secret.MODEL_ANSWER]),
    Row("api:trajectory_step", OPENED, episode_id=_episode, number=2, shows=[Secret.CALL]),
    Row("api:trajectory_step", OPENED, episode_id=_episode, number=0, shows=[Secret.MODEL_ANSWER]),
    Row("api:imported_atif", OPENED, episode_id=_episode, shows=[Secret.CALL, Secret.MODEL_ANSWER]),
    Row("api:trajectory_grade", OPENED, episode_id=_episode),
    Row("api:compare", REVIEWERS, task_id=_compared("task"), shows=[Secret.RUBRIC]),
    Row("api:compare", REVIEWERS, task_id=_compared("code")),
]
