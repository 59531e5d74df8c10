"""Environments, splits and tasks, as a client lists them."""

from typing import Any

from django.db.models import QuerySet

from apps.api.ors.errors import Refusal
from apps.tasks import splits
from apps.tasks.models import Standing, Task

NAMES = list(splits.ENVIRONMENTS)
SAMPLES = "samples"  # no part of the dataset, so it is not among the listed splits
LISTED = ("id", "family", "language", "title")


def named(name: str) -> str | None:
    """Case does not count, nor does an owner, as in `GeneralReasoning/MimoCode`."""
    return next((each for each in NAMES if each.lower() == name.rpartition("/")[2].lower()), None)


def environment(name: str) -> str:
    if (found := named(name)) is None:
        raise Refusal(404, f"There is no environment {name[:100]!r}. Use one of {', '.join(NAMES)}.")
    return found


def tasks_in(env: str, split: str) -> QuerySet[Task]:
    if split == SAMPLES:
        return _all_of(env).filter(standing=Standing.SAMPLE).order_by("pk")
    if split not in splits.STANDINGS:
        raise Refusal(400, f"There is no split {split[:100]!r}. Use train, test or {SAMPLES}.")
    return splits.tasks_in(env, split)


def listed(env: str, split: str, start: int | None = None, stop: int | None = None) -> list[dict[str, Any]]:
    tasks = tasks_in(env, split)
    wanted = range(tasks.count())[start:stop]
    return [dict(each) for each in tasks.values(*LISTED)[wanted.start : wanted.stop]] if wanted else []


def at(env: str, split: str, index: int) -> dict[str, Any]:
    if index >= 0 and (found := listed(env, split, index, index + 1)):
        return found[0]
    count = tasks_in(env, split).count()
    remedy = "The first index is 0." if count else f"Import the dataset, or use the split {SAMPLES}."
    raise Refusal(400, f"The {split} split of {env} has {count:,} tasks, and none at {index}. {remedy}")


def look_up(env: str, listing: dict[str, Any]) -> Task:
    """Nothing but its id is taken from a task that a client sends."""
    task_id = listing.get("id")
    if not isinstance(task_id, str) or not task_id.isprintable():
        raise Refusal(400, 'A task_spec needs the id of a task, as in {"id": "sample-code-slugify"}.')
    if (task := _all_of(env).filter(pk=task_id).first()) is None:
        raise Refusal(400, f"{env} has no task {task_id[:200]!r}. Check the id and the environment.")
    return task


def _all_of(env: str) -> QuerySet[Task]:
    return Task.objects.filter(family__in=splits.ENVIRONMENTS[env].families)
