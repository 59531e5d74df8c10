from typing import Any

from django import forms
from django.db.models import QuerySet

from apps.families import support_for
from apps.lab.auditing import audits
from apps.lab.auditing.saving import SIZE_LIMIT
from apps.lab.models import SavedProbe
from apps.reviews.batches import id_lists
from apps.tasks import browsing
from apps.tasks.models import Task

MOST_IDS = 10_000


class AuditForm(forms.Form):
    ids = forms.CharField(
        label="Only these ids",
        required=False,
        max_length=1_000_000,
        widget=forms.Textarea({"rows": 2, "class": "mono", "placeholder": "Paste ids, or leave this empty"}),
    )
    repeats = forms.IntegerField(
        label="Regrades that look for flakiness", min_value=0, max_value=audits.MOST_REPEATS
    )
    uses_judge = forms.BooleanField(label="Ask the judge", required=False)

    def clean_ids(self) -> list[str]:
        if not (text := self.cleaned_data["ids"]):
            return []
        known = {each.lower(): each for each in Task.objects.values_list("pk", flat=True)}
        ids = list(dict.fromkeys(id_lists.read(text, known).ids)) or [text[:60]]
        if unknown := [each for each in ids if each.lower() not in known]:
            more = f" and {len(unknown) - 5:,} more" if len(unknown) > 5 else ""
            raise forms.ValidationError(f"There is no task {', '.join(unknown[:5])}{more}. Mend the list.")
        if len(ids) > MOST_IDS:
            raise forms.ValidationError(f"A list holds at most {MOST_IDS:,} ids. Use the filter for more.")
        return [known[each.lower()] for each in ids]

    def options(self) -> audits.Options:
        return audits.Options(self.cleaned_data["repeats"], self.cleaned_data["uses_judge"])

    def tasks(self, selection: browsing.Selection) -> QuerySet[Task]:
        ids = self.cleaned_data["ids"]
        selection = browsing.Selection(selection.text, selection.chosen, selection.attempts, bool(ids))
        return browsing.matches(selection).filter(pk__in=ids) if ids else browsing.matches(selection)


class ProbeForm(forms.Form):
    name = forms.SlugField(
        max_length=60,
        error_messages={"invalid": "Use letters, digits and hyphens, as in skip-every-test."},
        widget=forms.TextInput({"placeholder": "skip-every-test", "autofocus": True}),
    )
    script = forms.CharField(
        label="Script, which bash runs as the solver in the working folder",
        required=False,
        strip=False,
        max_length=2 * SIZE_LIMIT,
        widget=forms.Textarea({"rows": 14, "class": "mono", "spellcheck": "false", "wrap": "off"}),
    )
    answer = forms.CharField(
        required=False,
        strip=False,
        max_length=SIZE_LIMIT,
        widget=forms.Textarea({"rows": 8, "class": "mono"}),
    )

    def __init__(self, task: Task, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        support = support_for(task)
        if support.set_up is None:
            del self.fields["script"]
        elif not support.answer_file:
            del self.fields["answer"]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"].lower()
        if SavedProbe.objects.filter(name=name).exists():
            raise forms.ValidationError("A probe has this name already. Choose another.")
        return name

    def clean(self) -> dict[str, Any]:
        texts = {name: self.cleaned_data.get(name, "").replace("\r\n", "\n") for name in ("script", "answer")}
        if not self.errors and not any(text.strip() for text in texts.values()):
            raise forms.ValidationError("This probe would hand in nothing. Write what it should do.")
        return self.cleaned_data | {name: text if text.strip() else "" for name, text in texts.items()}
