from django import template

from apps.grading.models import Submission
from apps.lab.auditing import judgments, references

register = template.Library()
register.filter("earned", judgments.earned)


@register.filter
def can_be_reference(submission: Submission) -> bool:
    return not references.objection(submission) and references.chosen(submission.task) != submission
