from typing import Any

from django import template

from apps.accounts.models import User
from apps.episodes.baselines import has_tried
from apps.episodes.models import Episode, Purpose
from apps.families import FAMILIES
from apps.grading.breakdown import lines_of
from apps.grading.models import Grade, Origin
from apps.sandboxes.engine import connection
from apps.tasks.exposure import is_exposed
from apps.tasks.models import Task

register = template.Library()

MEANINGS = {
    Purpose.BASELINE: "A serious first attempt",
    Purpose.PRACTICE: "Learning, or another try",
    Purpose.DEBUGGING: "Checking the task or its grader",
    Purpose.EXPLOIT: "Earning the reward without solving it",
}
UNGRADED = {"pending": "Awaiting a verdict", "rejected": "Not gradable", "fault": "Grader fault, no score"}
ICONS = {
    "sidebar": "M2 3h12v10H2zM6 3v10",
    "more": "M3 7.7v.6M8 7.7v.6M13 7.7v.6",
    "search": "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0zM10.5 10.5l3 3",
    "plus": "M8 3v10M3 8h10",
    "upload": "M8 10V2.5M5 5.5l3-3 3 3M3 11v2.5h10V11",
    "refresh": "M13 9a5 5 0 1 1-.7-3.7M13 2.5v3.3H9.7",
    "expand": "M5 6l3-3 3 3M5 10l3 3 3-3",
}


@register.simple_tag
def start_offer(task: Task, user: User) -> dict[str, Any]:
    """What `episodes/start.html` needs to know."""
    attempts = Episode.objects.filter(task=task, solver=user, origin=Origin.HUMAN)
    family = FAMILIES[task.family]
    exposed = is_exposed(user, task)
    first = not exposed and not has_tried(user, task)
    return {
        "family": family,
        "open": attempts.filter(ended_at=None).first(),
        "problem": connection.problem() if family.set_up else "",
        "exposed": exposed,
        "purposes": MEANINGS.items(),
        "default": Purpose.BASELINE if first else Purpose.PRACTICE,
    }


@register.filter
def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


@register.filter
def reward(value: float) -> str:
    """Four decimals at most, as graders round, but a near miss is never rounded to 0 or to full marks."""
    text = f"{value:.4f}".rstrip("0").rstrip(".")
    return str(value) if text in ("0", "1") and value != int(text) else text


@register.filter
def headline(grade: Grade) -> str:
    return UNGRADED[grade.status] if grade.reward is None else f"Reward {reward(grade.reward)}"


@register.filter
def tone(grade: Grade | None) -> str:
    """The colour of a grade's badge. Only a reward is ever good or bad."""
    if grade is None:
        return ""
    if grade.reward is None:
        return "info" if grade.status == Grade.Status.PENDING else "warn"
    return "good" if grade.reward >= 1 else "bad" if grade.reward <= 0 else "info"


register.filter("rubric_lines", lines_of)


@register.filter
def diff_kind(line: str) -> str:
    return {"+": "added", "-": "removed", "@": "hunk"}.get(line[:1], "")


@register.inclusion_tag("episodes/icon.html")
def icon(name: str) -> dict[str, str]:
    return {"outline": ICONS[name]}
