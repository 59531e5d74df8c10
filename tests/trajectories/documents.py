"""Reading, replaying and importing exported trajectories."""

import io
import json

from django.core.management import call_command

from apps.api.models import ImportedTrajectory
from apps.api.ors import toolsets
from apps.api.trajectories.atif import Trajectory
from apps.api.trajectories.exporting import files, trajectory_of
from apps.episodes import headless
from apps.episodes.models import Episode


def exported(episode):
    trajectory = json.loads(files.readable(trajectory_of(Episode.objects.get(pk=episode.pk))))
    Trajectory.model_validate(trajectory)
    return trajectory


def calls_in(trajectory):
    return [call for step in trajectory["steps"] for call in step.get("tool_calls", ())]


def typed_in(trajectory):
    """The typed lines with their output and exit code, but for the keyboard's own first one."""
    steps = [step for step in trajectory["steps"] if "typed" in step.get("extra", {})]
    results = [(step["extra"]["typed"], step["observation"]["results"][0]) for step in steps]
    return [
        (line, each["content"], each["extra"]["exit_code"]) for line, each in results if "ready" not in line
    ]


def replay(trajectory, episode):
    """Make every call as a model would, and return the grade."""
    tools = toolsets.of_family(episode.task.family)
    for call in calls_in(trajectory):
        tools[call["function_name"]].model_validate(call["arguments"]).run(episode)
        headless.wait(episode)
    episode.refresh_from_db()
    return episode.grade


def imported(trajectory, folder, *options):
    path = folder / "exported.json"
    path.write_text(json.dumps(trajectory))
    call_command("import_trajectories", path, *options, stdout=io.StringIO(), stderr=io.StringIO())
    return ImportedTrajectory.objects.latest("episode__created_at").episode
