from django.http import QueryDict

from apps.lab.changing import patches
from apps.lab.changing.editors import base
from apps.lab.changing.editors.base import Changes, Editor, Original, Uploads
from apps.lab.changing.typed import EditForm, TextField
from apps.tasks.amendments import amended_spec


class CodeForm(EditForm):
    test_patch = TextField(
        "Hidden patch",
        code="hidden.patch",
        rows=22,
        required=True,
        help_text="Begin each new line with “+”. The counts in the hunks' headers are put right on saving.",
    )
    test_command = TextField("Test command", code="command.sh", rows=1, required=True)
    verifier_timeout_sec = base.seconds_field("Time limit in seconds")

    def clean(self) -> None:
        super().clean()
        edited = set(self.changed_data) & self.cleaned_data.keys()
        if "test_command" in edited and not self.cleaned_data["test_command"].strip():
            self.add_error("test_command", "Give a command. An empty one would pass whatever the work.")
        if "test_patch" in edited:
            try:
                self.cleaned_data["test_patch"] = patches.recounted(self.cleaned_data["test_patch"])
            except patches.NotAPatch as problem:
                self.add_error("test_patch", str(problem))


class CodeEditor(Editor):
    template = "lab/changing/code.html"

    def __init__(self, original: Original, start: Changes, data: QueryDict | None, uploads: Uploads) -> None:
        super().__init__(original, start, data, uploads)
        self.form = CodeForm(data, initial=dict(amended_spec(original.revision.spec, start)))
        self.forms = [self.form]

    def changes(self) -> Changes:
        return base.without_empty(
            spec=base.differing(self.form.cleaned_data, dict(self.original.revision.spec))
        )

    @staticmethod
    def described(original: Original, changes: Changes) -> dict[str, str]:
        spec = dict(amended_spec(original.revision.spec, changes))
        return {
            "Hidden patch": spec["test_patch"],
            "Test command": spec["test_command"],
            "Time limit in seconds": base.number(spec["verifier_timeout_sec"]),
        }
