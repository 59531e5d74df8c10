"""excluded_tasks.txt, such that another installation that reads it leaves out the same tasks."""

from apps.tasks import decisions, exclusions, splits
from apps.tasks.importing.fields import ID
from apps.tasks.models import Decision, Task

HEADING = "# Tasks to leave out of training: an id, then the reason. A ! takes a task back in.\n"


def text() -> str:
    reasons, _ = splits.excluded()
    for task_id, reason in (
        decisions.in_force().filter(kind=Decision.Kind.DROPPED).values_list("task", "reason")
    ):
        reasons[task_id.lower()] = reason
    shipped = splits.shipped_list()
    spelling = {task_id.lower(): task_id for task_id in Task.objects.values_list("pk", flat=True)}
    return HEADING + "".join(
        _line(spelling.get(key, key), reason) + "\n"
        for key, reason in sorted(reasons.items())
        if ID.fullmatch(key) and (reason or key in shipped)
    )


def _line(task_id: str, reason: str) -> str:
    if not reason:
        return f"!{task_id}"
    reason = " ".join(reason.split())
    plain = f"{task_id}  {reason}"
    if next(exclusions.parse(plain)).reason == reason:
        return plain
    return '{}  "{}"'.format(task_id, reason.replace('"', '""'))
