"""The grades that one can be compared with."""

from django.db.models import Exists, OuterRef

from apps.grading.models import Grade, Origin

MOST = 100
# Each vote gives a reviewed grade, and only the last over each of the grader's is worth listing.
LATER = Grade.objects.filter(kind=Grade.Kind.REVIEWED, based_on=OuterRef("based_on"), pk__gt=OuterRef("pk"))
BRIEFLY = (
    Grade.objects.exclude(Exists(LATER), kind=Grade.Kind.REVIEWED)
    .select_related("grader_version", "amendment")
    .defer("breakdown", "summary", "grader_version__options", "amendment__changes")
)


def comparable(grade: Grade) -> dict[str, list[Grade]]:
    """The newest first, and always the grade itself."""
    grades = BRIEFLY.select_related("submission").defer("submission__answer").order_by("-pk")
    own = list(grades.filter(submission=grade.submission_id)[:MOST])
    others = grades.filter(submission__task=grade.submission.task_id).exclude(submission=grade.submission_id)
    if not grade.submission.is_example:
        others = others.exclude(submission__origin=Origin.DEMO)
    return {
        "This submission": own if grade in own else [*own, grade],
        "Other submissions": list(others[:MOST]),
    }
