from django import template

from apps.jobs import progress
from apps.jobs.models import Job

register = template.Library()


@register.filter
def amount(job: Job) -> str:
    return progress.amount(job.done, job.total, job.unit)
