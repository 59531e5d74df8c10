from django.http import QueryDict

from apps.grading import versions
from apps.grading.graders.rubric import rules
from apps.grading.graders.rubric.options import RubricOptions
from apps.lab.changing import check_code
from apps.lab.changing.editors import base, rubric_items
from apps.lab.changing.editors.base import Changes, Editor, Original, Uploads
from apps.lab.changing.editors.rubric_items import FIELDS, ItemForm
from apps.lab.changing.typed import EditForm, TextField
from apps.tasks.amendments import amended_rubric
from apps.tasks.models import TaskFolder
from apps.tasks.rubrics import RubricItem


class CheckCodeForm(EditForm):
    check_code = TextField("Check code", code="check_code.py", rows=18)

    def clean(self) -> None:
        super().clean()
        code = self.cleaned_data.get("check_code", "")
        if "check_code" in self.changed_data and (problem := check_code.syntax_problem(code)):
            self.add_error("check_code", problem)
        elif (refusal := rules.refusal(code, "any")) and not rules.refusal(self.initial["check_code"], "any"):
            self.add_error("check_code", f"{refusal} Word it otherwise.")


class RubricEditor(Editor):
    template = "lab/changing/rubric.html"

    def __init__(self, original: Original, start: Changes, data: QueryDict | None, uploads: Uploads) -> None:
        super().__init__(original, start, data, uploads)
        self.folder = _folder(original)
        rubric = amended_rubric(self.folder, start)
        self.form = CheckCodeForm(data, initial={"check_code": rubric.check_code})
        self.rows = [ItemForm(data, f"item{place}", item) for place, item in enumerate(rubric.items)]
        self.rows += [ItemForm(data, f"new{place}") for place in range(base.SPARE_ROWS)]
        self.forms = [self.form, *self.rows]

    @property
    def options(self) -> RubricOptions:
        return RubricOptions.model_validate(versions.current(self.original.revision.task.family).options)

    def is_valid(self) -> bool:
        if not super().is_valid():
            return False
        kept = [(row, item) for row in self.rows if (item := row.result)]
        ids = [item.id for _, item in kept]
        code, imported = self.form.cleaned_data["check_code"], self.folder.rubric
        helpers = self.folder.files("_helpers.py").get("", b"").decode("utf-8-sig")
        # A rule that was broken as imported does not stand in the way of mending something else.
        broken = {
            (item.id, item.fn)
            for item in imported.items
            if item.method == "rule" and not check_code.defines(item.fn, imported.check_code, helpers)
        }
        for row, item in kept:
            if row.item is None and ids.count(item.id) > 1:
                row.add_error("id", "Another item has this id.")
            is_checked = item.method == "rule" and (item.id, item.fn) not in broken
            if is_checked and not check_code.defines(item.fn, code, helpers):
                row.add_error("fn", f"Neither the check code nor _helpers.py defines {item.fn}.")
        if not kept:
            self.form.add_error(None, "Keep at least one item. A rubric without any cannot give a reward.")
        return super().is_valid()

    def changes(self) -> Changes:
        rubric = self.folder.rubric
        imported = {item.id: _fields(item) for item in rubric.items}
        items = {item.id: _fields(item) for row in self.rows if (item := row.result)}
        edits = {
            id: base.differing(fields, imported.get(id, {}))
            for id, fields in base.differing(items, imported).items()
        }
        return _about(
            self.folder,
            base.without_empty(items=edits | dict.fromkeys(imported.keys() - items.keys()))
            | base.differing(self.form.cleaned_data, dict(rubric)),
        )

    @staticmethod
    def described(original: Original, changes: Changes) -> dict[str, str]:
        rubric = amended_rubric(_folder(original), changes)
        texts = {label: text for item in rubric.items for label, text in rubric_items.described(item).items()}
        return texts | {"Check code": rubric.check_code}

    @staticmethod
    def carried(original: Original, changes: Changes) -> Changes:
        """Edits to an item that the rubric no longer has are left behind. A new item has every field."""
        folder = _folder(original)
        known = {item.id for item in folder.rubric.items}
        edits = changes.get("items", {}).items()
        items = {id: edit for id, edit in edits if id in known or set(edit or ()) == set(FIELDS)}
        code = {"check_code": changes["check_code"]} if "check_code" in changes else {}
        return _about(folder, base.without_empty(items=items) | code)


def _folder(original: Original) -> TaskFolder:
    assert original.folder is not None
    return original.folder


def _fields(item: RubricItem) -> Changes:
    return item.model_dump(mode="json", include=set(FIELDS))


def _about(folder: TaskFolder, changes: Changes) -> Changes:
    return changes and changes | {"folder": folder.pk, "rubric": folder.rubric.digest}
