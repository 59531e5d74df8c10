"""One rubric item as a form, and as text."""

from typing import Any

from django import forms

from apps.grading.graders.rubric.evidence import files_of
from apps.lab.changing.editors import base
from apps.lab.changing.typed import EditForm, TextField, as_shown
from apps.tasks.rubrics import RubricItem

MOST_WEIGHT = 10**6
METHODS = {"llm": "The judge", "rule": "A rule"}
FIELDS = ("method", "question", "pass_anchor", "tier", "weight", "files", "fn", "gate")


class ItemForm(EditForm):
    id = forms.CharField(label="Id", required=False, max_length=200)
    method = forms.ChoiceField(label="Decided by")
    question = TextField("Question")
    pass_anchor = TextField("Anchor", rows=3)
    tier = forms.CharField(label="Tier", required=False, max_length=32)
    weight = forms.FloatField(
        label="Weight", required=False, min_value=0, max_value=MOST_WEIGHT, widget=base.PlainNumber
    )
    evidence = TextField("Files that the judge reads, one a line", rows=1)
    fn = forms.CharField(label="Function", required=False, max_length=200)
    gate = forms.BooleanField(label="Gate: failing it makes the reward 0", required=False)
    remove = forms.BooleanField(label="Remove this item", required=False)

    def __init__(self, data: Any, prefix: str, item: RubricItem | None = None) -> None:
        self.item, self.start = item, item or RubricItem(id="", method="llm")
        initial = dict(self.start) | {"evidence": "\n".join(self.start.files)}
        super().__init__(data, prefix=prefix, initial=initial)
        method = self.fields["method"]
        assert isinstance(method, forms.ChoiceField)
        method.choices = list(({self.start.method: self.start.method} | METHODS).items())
        self.fields["id"].disabled = item is not None
        for name, hint in {"weight": "by tier", "evidence": "answer.md"}.items():
            self.fields[name].widget.attrs["placeholder"] = hint
        self.fields["tier"].widget.attrs["list"] = "tiers"

    @property
    def result(self) -> RubricItem | None:
        """Nothing for one that is removed, or a spare row that was left alone."""
        if self.cleaned_data["remove"] or not (self.item or self.has_changed()):
            return None
        values = {name: self.cleaned_data[name] for name in ("id", *FIELDS) if name != "files"}
        lines = (line.strip() for line in as_shown(self.cleaned_data["evidence"]).split("\n"))
        values["files"] = tuple(filter(None, lines)) if "evidence" in self.changed_data else self.start.files
        return self.start.model_copy(update=values)

    def clean(self) -> None:
        super().clean()
        if self.errors or not (item := self.result):
            return
        edited = set(self.changed_data) if self.item else set(self.fields)
        if "id" in edited and not item.id:
            self.add_error("id", "Give the item an id.")
        asks = (item.question or item.description).strip()
        if item.method == "llm" and edited & {"method", "question"} and not asks:
            self.add_error("question", "The judge needs a question.")
        if item.method == "rule" and edited & {"method", "fn"} and not item.fn.isidentifier():
            self.add_error("fn", "Name a function of the check code.")
        if "evidence" in edited and any(name.split("/")[0] in ("", "..") for name in files_of(item)):
            self.add_error("evidence", "Name files inside the workspace, such as out/report.xlsx.")
        if "tier" in edited and item.tier == "gate":
            self.add_error("tier", "To make it a gate, tick Gate.")


def described(item: RubricItem) -> dict[str, str]:
    texts = {
        "decided by": METHODS.get(item.method, item.method),
        "question": item.question,
        "anchor": item.pass_anchor,
        "tier": item.tier,
        "weight": "By tier" if item.weight is None else base.number(item.weight),
        "files": "\n".join(item.files),
        "function": item.fn,
        "gate": "Yes" if item.gate else "",
    }
    return {f"{item.id}: {name}": text for name, text in texts.items() if text}
