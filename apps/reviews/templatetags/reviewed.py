from django import template

from apps.grading.graders.outcome import BY_PEOPLE
from apps.grading.models import Grade, Submission
from apps.reviews import queues

register = template.Library()


@register.filter
def by_people(grade: Grade | None) -> int:
    """How many of its verdicts people gave. None did, once they have all been taken back."""
    return grade.verdicts.filter(mark=BY_PEOPLE).count() if grade else 0


@register.filter
def awaits_people(submission: Submission) -> bool:
    return queues.awaiting(submission).exists()


@register.filter
def out_of_ten(score: float) -> str:
    return f"{round(10 * score, 2):g} of 10"
