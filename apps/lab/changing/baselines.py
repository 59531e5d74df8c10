"""What a draft's page offers to compare it with."""

from collections.abc import Mapping

from apps.grading.models import GraderVersion
from apps.tasks.models import Amendment

Row = Amendment | GraderVersion | None  # none is the task as imported
LABELS = {
    "predecessor": "its predecessor",
    "in-force": "what is in force",
    "import": "the import",
    "default": "the default",
}


def distinct(draft: Row, others: Mapping[str, Row]) -> list[tuple[str, str, Row]]:
    """A first draft's predecessor is also what is in force and the original, and is offered once."""
    names: dict[Row, str] = {}
    for name, other in others.items():
        if other != draft:
            names.setdefault(other, name)
    return [(name, LABELS[name], other) for other, name in names.items()]
