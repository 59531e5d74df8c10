"""The train and test splits of the three environments, and the exclusions that shape them."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from apps.batching import batched
from apps.tasks import decisions, exclusions
from apps.tasks.models import Decision, Family, OwnExclusions, Source, Standing, Task

CHUNK = 500
SMOKE_TASKS = 32


@dataclass(frozen=True)
class Environment:
    families: tuple[Family, ...]
    test_family: Family
    test_size: int | None  # the first so many by id, or all


ENVIRONMENTS = {
    "MimoCode": Environment((Family.CODE,), Family.CODE, SMOKE_TASKS),
    "MimoGeneral": Environment((Family.TERMINAL, Family.GENERAL), Family.TERMINAL, None),
    "MimoMusic": Environment((Family.MUSIC,), Family.MUSIC, SMOKE_TASKS),
}
STANDINGS = {"train": (Standing.TRAIN, Standing.TEST), "test": (Standing.TEST,)}


def tasks_in(environment: str, split: str) -> QuerySet[Task]:
    families = ENVIRONMENTS[environment].families
    return Task.objects.filter(family__in=families, standing__in=STANDINGS[split]).order_by("pk")


def environment_of(family: str) -> str:
    return next(name for name, environment in ENVIRONMENTS.items() if family in environment.families)


def own_list() -> Path:
    return settings.MIMO_HOME / exclusions.FILE_NAME


def _own_text() -> str:
    """A team's processes each have a MIMO_HOME, and must not take turns to impose their own."""
    stored = OwnExclusions.objects.first() if settings.MIMO_TEAM else None
    return stored.text if stored else exclusions.read(own_list())


def _keep_own(text: str) -> None:
    if text or OwnExclusions.objects.exists():
        OwnExclusions.objects.update_or_create(pk=1, defaults={"text": text})


def reread_lists() -> None:
    """Read the own list and those beside datasets again. The last one read stands for one out of reach."""
    if own_list().exists():
        _keep_own(exclusions.read(own_list()))
    for source in _in_use():
        if Path(source.folder).is_dir():
            source.exclusions = exclusions.read(Path(source.folder) / exclusions.FILE_NAME)
            source.save(update_fields=["exclusions"])


@transaction.atomic
def settle() -> list[str]:
    """Bring every task's standing into line with the exclusion lists. Returns remarks on those lists."""
    present = Task.objects.exclude(standing=Standing.DROPPED)
    rows = sorted(present.values_list("pk", "family", "is_sample", "standing", "exclusion"))
    _keep_own(_own_text())
    reasons, remarks = excluded()
    room = {str(each.test_family): each.test_size or len(rows) for each in ENVIRONMENTS.values()}
    moves = defaultdict(list)
    for task_id, family, is_sample, *before in rows:
        reason = reasons.get(task_id.lower(), "")
        standing = Standing.EXCLUDED if reason else Standing.SAMPLE if is_sample else Standing.TRAIN
        if standing == Standing.TRAIN and room.get(family):
            standing = Standing.TEST
            room[family] -= 1
        if before != [standing, reason]:
            moves[standing, reason].append(task_id)
    for (standing, reason), ids in moves.items():
        for some in batched(ids, CHUNK):
            present.filter(pk__in=some).update(standing=standing, exclusion=reason)
    return remarks


def _in_use() -> QuerySet[Source]:
    present = Task.objects.filter(source=OuterRef("pk")).exclude(standing=Standing.DROPPED)
    return Source.objects.filter(Exists(present))


def shipped_list() -> dict[str, str]:
    text = exclusions.read(settings.ASSETS_DIR / "data" / exclusions.FILE_NAME)
    return {line.task_id: line.reason for line in exclusions.parse(text)}


def excluded() -> tuple[dict[str, str], list[str]]:
    """Reasons by id in lower case, empty for a task taken back in, and remarks on the lists.

    A later word overrides an earlier: the console's list, those beside datasets, a decision to keep a task,
    the user's own list, and a decision to drop it.
    """
    reasons = shipped_list()
    decided = {task_id.lower(): kind for task_id, kind in decisions.in_force().values_list("task", "kind")}
    beside = _in_use().order_by("pk").values_list("folder", "exclusions")
    lists = {Path(folder) / exclusions.FILE_NAME: text for folder, text in beside}
    lists.pop(own_list(), None)
    lists[own_list()] = _own_text()
    known = {task_id.lower() for task_id in Task.objects.values_list("pk", flat=True)}
    remarks = []
    if own_list().exists() and exclusions.read(own_list()) != lists[own_list()]:
        remarks.append(f"{own_list()} is not the team's list. `import_tasks --exclusions-only` makes it so.")
    for path, text in lists.items():
        if path == own_list():
            reasons |= dict.fromkeys(decided, "")
        lines = list(exclusions.parse(text))
        reasons |= {line.task_id: line.reason for line in lines}
        if unknown := [f"{line.task_id} (line {line.number})" for line in lines if line.task_id not in known]:
            more = f" and {len(unknown) - 5:,} more" if len(unknown) > 5 else ""
            remarks.append(f"{path} has lines that start with no known task: {', '.join(unknown[:5])}{more}.")
        for line in lines:
            if second := sorted(known.intersection(line.reason.lower().replace(",", " ").split()[:1])):
                remarks.append(f"{path}, line {line.number}: give {second[0]} a line of its own.")
    dropped = [task_id for task_id, kind in decided.items() if kind == Decision.Kind.DROPPED]
    return reasons | dict.fromkeys(dropped, decisions.DROPPED), remarks
