"""What an audit will cost, before it starts."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from django.db.models import QuerySet

from apps.families import FAMILIES
from apps.grading.graders import endpoints
from apps.grading.graders.rubric.scoring import is_left_out
from apps.jobs.errors import Failure
from apps.lab.auditing import audits, catalogue
from apps.lab.models import Reference
from apps.tasks import amendments, folders
from apps.tasks.models import CurrentFolder, Family, Task

TYPICAL_ITEMS = 5  # judged items, for a rubric that the console has not read
READ_AT_ONCE = 25  # folders, which a page can wait for


@dataclass
class Estimate:
    families: Counter[str] = field(default_factory=Counter)  # tasks, by the family's label
    grades: int = 0
    judge_calls: int = 0  # leaving out retries
    guessed: int = 0  # tasks whose rubric has not been read
    has_judge: bool = False
    wants_judge: bool = False

    @property
    def tasks(self) -> int:
        return self.families.total()

    @property
    def by_size(self) -> list[tuple[str, int]]:
        return self.families.most_common()


def of(tasks: QuerySet[Task], options: audits.Options) -> Estimate:
    estimate = Estimate(has_judge=options.uses_judge and endpoints.configured() is not None)
    saved = list(audits.probes_in_use())
    probes = {
        name: [*plan.idle, *catalogue.cheats_for(name, saved)] for name, plan in catalogue.PLANS.items()
    }
    chosen = dict(Reference.objects.values_list("task", "submission"))
    items = dict(_judged_items(tasks)) if estimate.has_judge else {}
    for task_id, family, is_sample in tasks.values_list("pk", "family", "is_sample"):
        known = is_sample or chosen.get(task_id) is not None
        estimate.families[Family(family).label] += 1
        estimate.grades += len(probes[family]) + known + options.repeats
        support = FAMILIES[family]
        has_rubric = bool(support.set_up and support.set_up.systems)
        estimate.wants_judge |= has_rubric or support.scored
        if estimate.has_judge and (has_rubric or support.scored):
            judged = sum(probe.reaches_judge for probe in probes[family]) + known
            judged += options.repeats * (known or probes[family][0].reaches_judge)
            estimate.judge_calls += judged * (items.get(task_id, TYPICAL_ITEMS) if has_rubric else 1)
            estimate.guessed += has_rubric and task_id not in items
    return estimate


def _judged_items(tasks: QuerySet[Task]) -> Iterator[tuple[str, int]]:
    unread = list(tasks.filter(family=Family.GENERAL, current_folder=None)[: READ_AT_ONCE + 1])
    for task in unread if len(unread) <= READ_AT_ONCE else ():
        if folders.whereabouts(task) == folders.Whereabouts.HERE:
            with suppress(Failure):  # the audit will say what is wrong with it
                folders.obtain(task)
    read = CurrentFolder.objects.filter(task__in=tasks.values("pk")).select_related(
        "folder", "task__revision"
    )
    for current in read.prefetch_related("task__revision__promotions__amendment").iterator(200):
        changes = amendments.changes_in_force(current.task.revision, current.folder)
        rubric = amendments.amended_rubric(current.folder, changes)
        yield current.task_id, sum(item.method == "llm" and not is_left_out(item) for item in rubric.items)
