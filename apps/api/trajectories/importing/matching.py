"""Which task a trajectory is an attempt at."""

from collections.abc import Iterator
from itertools import takewhile

from apps.api.trajectories.atif import Trajectory
from apps.api.trajectories.importing.harbor import Trial
from apps.api.trajectories.importing.steps import text_of
from apps.jobs.errors import Failure
from apps.tasks import search
from apps.tasks.models import Task

NAMED = 5  # tasks that share a brief


class UnknownTask(Failure):
    pass


def find(trajectory: Trajectory, trial: Trial, named: str) -> tuple[Task, str]:
    """The task, and how it was found. `named` is the user's word, for a file that does not tell."""
    claims = list(_claims(trajectory, trial))
    for name, how in claims:
        if task := by_id(name):
            return task, how
    alike = _by_brief(trajectory)
    if len(alike) == 1:
        return Task.objects.get(pk=alike[0]), "by its brief"
    if named:
        return require(named), "by the id given at the import"
    if alike:
        cause = f"{len(alike)} tasks have its brief: {', '.join(alike[:NAMED])}."
    elif claims:
        cause = f"It names {claims[0][0][:200]}, which has not been imported here."
    else:
        cause = "It names none, and its first message is no task's brief."
    raise UnknownTask(f"Its task is unknown. {cause}")


def by_id(name: str) -> Task | None:
    """Harbor's names are often in lower case."""
    if exact := Task.objects.filter(pk=name).first():
        return exact
    alike = list(Task.objects.filter(pk__iexact=name[:201])[:2])
    return alike[0] if len(alike) == 1 else None


def require(name: str) -> Task:
    if (task := by_id(name)) is None:
        raise UnknownTask(f"There is no task {name[:200]!r}. Check the id, or import the task first.")
    return task


def _claims(trajectory: Trajectory, trial: Trial) -> Iterator[tuple[str, str]]:
    given = (trajectory.extra or {}).get("task_id")
    if isinstance(given, str | int) and (name := str(given).strip()):
        yield name, "by the id in the file"
    yield from ((name, "by Harbor's name for it") for name in trial.task_names)


def _by_brief(trajectory: Trajectory) -> list[str]:
    opening = takewhile(lambda step: step.source != "agent", trajectory.steps)
    for text in [_plain(text_of(step.message)) for step in opening if step.source == "user"][:NAMED]:
        if text:
            briefs = Task.objects.filter(search.matching(text)).values_list("pk", "revision__content__brief")
            if found := sorted(id for id, brief in briefs if _plain(str(brief)) == text):
                return found
    return []


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n").strip()
