from typing import Any

from django import template
from django.db.models import Q, QuerySet

from apps.grading.models import Grade, GraderVersion, Origin
from apps.lab.models.trying import Run
from apps.lab.naming import name_of
from apps.lab.trying import reruns
from apps.lab.trying.calls import JUDGED
from apps.lab.trying.scope import Scope
from apps.tasks.models import Amendment, Family, Task

register = template.Library()
register.filter("draft_name", name_of)
RECENT = 5  # runs beside a draft


@register.simple_tag
def rerun_terms(grade: Grade) -> list[tuple[str, str]]:
    return [(value, label) for value, (label, _) in reruns.offered(grade).items()]


@register.inclusion_tag("lab/trying/out_of_date.html")
def out_of_date(task: Task | None = None, family: str = "") -> dict[str, Any]:
    """Offers the official regrade of a task or a family, if it needs one."""
    family = task.family if task else family
    return {"task": task, "family": Family(family), "count": len(Scope(family, task).terms())}


@register.simple_tag
def stored_for(amendment: Amendment) -> dict[str, bool]:
    """What there is to try it on."""
    task, origins = amendment.revision.task, {"work": "", "probes": Origin.PROBE, "examples": Origin.DEMO}
    return {
        name: bool(Scope(task.family, task, amendment=amendment, origin=origin).terms())
        for name, origin in origins.items()
    }


@register.simple_tag
def recent_runs(draft: GraderVersion | Amendment) -> QuerySet[Run]:
    of = Q(amendment=draft) if isinstance(draft, Amendment) else Q(version=draft)
    return Run.objects.filter(of).select_related("job", "author").order_by("-pk")[:RECENT]


@register.filter
def has_judge(family: str) -> bool:
    return family in JUDGED


@register.filter
def said(score: float | None, scored: bool) -> str:
    if score is None:
        return "–"
    return f"{round(10 * score, 2):g}" if scored else "pass" if score else "fail"
