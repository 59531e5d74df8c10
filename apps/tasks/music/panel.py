"""What a task's page shows of its constraints."""

from typing import Any

from apps.tasks import amendments
from apps.tasks.models import TaskRevision
from apps.tasks.music import checklist, corrections, patterns
from apps.tasks.music.form import ConstraintsForm
from apps.tasks.music.reading import constraints_of, disagreements, overrides
from apps.tasks.specs import MusicSpec


def of(revision: TaskRevision, form: ConstraintsForm | None = None) -> dict[str, Any] | None:
    if not isinstance(spec := revision.spec, MusicSpec):
        return None
    amendment = amendments.in_force(revision)
    changes = amendment.changes if amendment else {}
    constraints = constraints_of(spec, changes)
    lines = {line.field: line for line in checklist.lines(constraints)}
    overridden = overrides(changes)
    return {
        "rows": [
            {"label": label, "line": lines.get(field), "unset": field in overridden}
            for field, label in checklist.LABELS.items()
        ],
        "disagreements": [
            {"label": checklist.LABELS[each.field], **vars(each)}
            for each in disagreements(spec)
            if each.field not in overridden
        ],
        "read_up_to": f"{patterns.READ:,}" if len(spec.brief) > patterns.READ else "",
        "history": corrections.history(revision),
        "form": form or ConstraintsForm(constraints),
        "seen": form.data.get("seen", "") if form else amendment.number if amendment else "",
    }
