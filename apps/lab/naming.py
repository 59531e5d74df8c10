"""What a draft is called, wherever one is chosen."""

from apps.grading.models import GraderVersion
from apps.tasks.models import Amendment


def name_of(draft: GraderVersion | Amendment) -> str:
    if isinstance(draft, Amendment):
        return f"amendment {draft.number}"
    return f"grader version {draft.number}" + (f" ({draft.preset})" if draft.preset else "")


def label_of(draft: GraderVersion | Amendment) -> str:
    return name_of(draft).capitalize() + (f": {draft.note[:50]}" if draft.note else "")
