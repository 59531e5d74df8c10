from functools import lru_cache

from django import template
from django.utils.safestring import SafeString

from apps.grading.graders.outcome import BY_PEOPLE
from apps.grading.models import Grade, Submission
from apps.reviews import queues
from apps.reviews.agreement import wording
from apps.tasks import markdown

register = template.Library()
register.filter(wording.language)


@register.filter
def by_people(grade: Grade | None) -> int:
    """How many of its verdicts people gave. None did, once they have all been taken back."""
    return grade.verdicts.filter(mark=BY_PEOPLE).count() if grade else 0


@register.filter
def awaits_people(submission: Submission) -> bool:
    return queues.awaiting(submission).exists()


@register.filter
def markdown_once(text: str) -> SafeString:
    """A submission's items follow one another, and each shows its answer."""
    return _rendered(text)


_rendered = lru_cache(maxsize=16)(markdown.render)


@register.filter
def out_of_ten(score: float) -> str:
    return f"{round(10 * score, 2):g} of 10"
