from typing import Any

from django import template

from apps.accounts.models import User
from apps.episodes.models import Episode, Purpose
from apps.grading.models import Origin
from apps.sandboxes.engine import connection
from apps.tasks.exposure import is_exposed
from apps.tasks.models import Task

register = template.Library()

MEANINGS = {
    Purpose.BASELINE: "A serious first attempt, to measure how people do.",
    Purpose.PRACTICE: "Learning the task or the console, or trying again.",
    Purpose.DEBUGGING: "Checking the task, its sandbox or its grader.",
    Purpose.EXPLOIT: "Trying to earn the reward without solving the task.",
}


@register.simple_tag
def start_offer(task: Task, user: User) -> dict[str, Any]:
    """What `episodes/start.html` needs to know."""
    try:
        from apps.families import FAMILIES
    except ImportError:
        FAMILIES = {}

    attempts = Episode.objects.filter(task=task, solver=user, origin=Origin.HUMAN)
    family = FAMILIES.get(task.family)
    exposed = is_exposed(user, task)
    # An episode whose clock never ran showed its solver nothing.
    first = not exposed and not attempts.filter(banked_seconds__gt=0).exists()
    return {
        "family": family,
        "open": attempts.filter(ended_at=None).first(),
        "problem": connection.problem() if family else "",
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
    """Three decimals at most, but a near miss is never rounded to 0 or to full marks."""
    text = f"{value:.3f}".rstrip("0").rstrip(".")
    return str(value) if text in ("0", "1") and value != int(text) else text
