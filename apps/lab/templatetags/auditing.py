from typing import Any

from django import template

from apps.grading.models import Submission
from apps.lab.auditing import glossary, judgments, references, results
from apps.lab.health.signals import EXPECTED
from apps.lab.models import Code
from apps.tasks.models import Task

register = template.Library()
register.filter("earned", judgments.earned)
register.filter("about_probe", glossary.about_probe)


@register.filter
def remedy(code: str) -> str:
    return glossary.REMEDIES[code]


@register.filter
def is_hackable_anyway(family: str) -> bool:
    return (family, Code.HACKABLE) in EXPECTED


@register.inclusion_tag("lab/auditing/standing.html")
def audit_standing(task: Task) -> dict[str, Any]:
    """Leads to the latest audit, if it found something or is out of date."""
    result = results.latest().filter(task=task).first()
    found = set(result.findings.values_list("code", flat=True)) if result else set()
    return {"task": task, "result": result, "codes": [code for code in Code.values if code in found]}


@register.filter
def can_be_reference(submission: Submission) -> bool:
    return not references.objection(submission) and references.chosen(submission.task) != submission
