"""The grades that one can be compared with."""

from apps.grading.models import Grade

MOST = 100
BRIEFLY = Grade.objects.select_related("grader_version", "amendment").defer(
    "breakdown", "summary", "grader_version__options", "amendment__changes"
)


def comparable(grade: Grade) -> dict[str, list[Grade]]:
    """The newest first, and always the grade itself."""
    grades = BRIEFLY.select_related("submission").defer("submission__answer").order_by("-pk")
    own = list(grades.filter(submission=grade.submission_id)[:MOST])
    others = grades.filter(submission__task=grade.submission.task_id).exclude(submission=grade.submission_id)
    return {
        "This submission": own if grade in own else [*own, grade],
        "Other submissions": list(others[:MOST]),
    }
