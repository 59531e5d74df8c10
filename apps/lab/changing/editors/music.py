from django.http import QueryDict

from apps.lab.changing.editors.base import Changes, Editor, Original, Uploads
from apps.tasks.music import checklist, corrections
from apps.tasks.music.form import ConstraintsForm
from apps.tasks.music.reading import constraints_of


class MusicEditor(Editor):
    template = "lab/changing/music.html"

    def __init__(self, original: Original, start: Changes, data: QueryDict | None, uploads: Uploads) -> None:
        super().__init__(original, start, data, uploads)
        self.spec = corrections.spec_of(original.revision)
        self.form = ConstraintsForm(constraints_of(self.spec, start), data)
        del self.form.fields["note"]
        self.forms = [self.form]

    def changes(self) -> Changes:
        return corrections.edited(self.spec, self.start, self.form.edits)

    @staticmethod
    def described(original: Original, changes: Changes) -> dict[str, str]:
        constraints = constraints_of(corrections.spec_of(original.revision), changes)
        return {label: checklist.text_of(constraints, field) for field, label in checklist.LABELS.items()}
