from typing import Any

from django import forms
from django.db.models import Count, Q

from apps.jobs.errors import Failure
from apps.reviews.batches import choosing, id_lists
from apps.reviews.models import Batch
from apps.tasks.browsing import Selection
from apps.tasks.models import Task

MAX_ATTEMPTS = 100
MAX_MINUTES = 24 * 60
MAX_GUIDELINES = 20_000


class TermsForm(forms.ModelForm):
    """What can still be changed once a batch is made."""

    attempts = forms.IntegerField(
        label="Attempts per task",
        min_value=1,
        max_value=MAX_ATTEMPTS,
        initial=1,
        help_text="Each by a different person.",
    )
    time_limit = forms.IntegerField(
        label="Time limit in minutes",
        required=False,
        min_value=1,
        max_value=MAX_MINUTES,
        help_text="Optional. Pauses do not count.",
    )
    guidelines = forms.CharField(
        required=False,
        max_length=MAX_GUIDELINES,
        widget=forms.Textarea(attrs={"rows": 5}),
        help_text="Markdown. Shown on the batch's page, and beside every brief.",
    )

    class Meta:
        model = Batch
        fields = ["name", "attempts", "time_limit", "guidelines"]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Batch.objects.filter(name=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("A batch already has this name. Choose another.")
        return name

    def clean_attempts(self) -> int:
        attempts: int = self.cleaned_data["attempts"]
        if self.instance.pk:
            entries = self.instance.entries.annotate(
                taken=Count("claims", filter=Q(claims__released_at=None))
            )
            if fullest := entries.filter(taken__gt=attempts).order_by("-taken").first():
                raise forms.ValidationError(
                    f"{fullest.task_id} already has {fullest.taken} attempts. Ask for at least as many, "
                    "or close the batch."
                )
        return attempts


class TasksForm(forms.Form):
    source = forms.ChoiceField(
        label="Tasks",
        choices={"filter": "All that match a filter", "sample": "A random sample", "ids": "A list of ids"},
        widget=forms.RadioSelect,
    )
    size = forms.IntegerField(label="Sample size", required=False, min_value=1, initial=50)
    seed = forms.IntegerField(required=False, help_text="The same seed draws the same tasks.")
    ids = forms.CharField(
        label="Task ids",
        required=False,
        max_length=id_lists.MAX_BYTES,
        widget=forms.Textarea(attrs={"rows": 5, "class": "mono", "spellcheck": "false"}),
        help_text="On lines, between commas, or pasted from a spreadsheet.",
    )
    file = forms.FileField(label="Or a text or CSV file", required=False)

    column = ""  # of a table, the one that was read

    def choice(self, selection: Selection, query: str) -> choosing.Choice | None:
        """None if the form has errors."""
        if not self.is_valid():
            return None
        values = self.cleaned_data
        try:
            if values["source"] == "ids":
                return self._listed(values)
            if values["source"] == "filter":
                return choosing.from_filter(selection, query)
            if values["size"] is None or values["seed"] is None:
                raise Failure("A sample needs a size and a seed.")
            return choosing.from_filter(selection, query, values["size"], values["seed"])
        except Failure as failure:
            self.add_error(None, str(failure))
            return None

    def _listed(self, values: dict[str, Any]) -> choosing.Choice:
        catalogue = choosing.rows_of(Task.objects.all())
        known = {row.id.lower() for row in catalogue}
        pasted = id_lists.read(values["ids"], known)
        ids, self.column = pasted.ids, pasted.column
        if file := values["file"]:
            uploaded = id_lists.read(id_lists.decode(file.read(id_lists.MAX_BYTES + 1), file.name), known)
            ids, self.column = ids + uploaded.ids, uploaded.column or pasted.column
            # A browser forgets the file when the page comes back, so its ids move into the box.
            self.data = {**dict(self.data.items()), "ids": "\n".join(ids)}
        if not ids:
            raise Failure("There are no ids. Paste some, or choose a file.")
        return choosing.from_ids(ids, catalogue)
