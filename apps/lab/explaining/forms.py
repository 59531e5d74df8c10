import codecs
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from apps import decoding
from apps.episodes.answers import TEXT_LIMIT
from apps.grading import versions
from apps.grading.models import GraderVersion
from apps.lab.explaining.playground import KINDS, PATCH, SCRIPT
from apps.lab.models.explaining import Play
from apps.lab.naming import label_of, name_of
from apps.tasks import amendments
from apps.tasks.models import Amendment, Task

FILE_LIMIT = 4 * 2**20


class DraftField(forms.ModelChoiceField):
    def label_from_instance(self, draft: Any) -> str:
        return label_of(draft)


class PlayForm(forms.Form):
    kind = forms.ChoiceField(label="What it is", widget=forms.RadioSelect)
    text = forms.CharField(
        required=False,
        strip=False,
        widget=forms.Textarea({"class": "mono", "rows": 14, "spellcheck": "false", "autofocus": True}),
    )
    file = forms.FileField(label="Or a file, in place of the text", required=False, allow_empty_file=True)
    amendment = DraftField(Amendment.objects.none(), required=False, label="Hidden material")
    version = DraftField(GraderVersion.objects.none(), required=False, label="Grader")

    def __init__(
        self, task: Task, earlier: Play | None, data: Any = None, files: Any = None, initial: Any = None
    ) -> None:
        super().__init__(data, files, initial=initial, label_suffix="")
        self.earlier = earlier
        self.takes_patch, self.takes_script = PATCH in KINDS[task.family], SCRIPT in KINDS[task.family]
        versions.upstream(task.family)  # which makes the preset, the first time
        in_force = amendments.in_force(task.revision)
        fields: dict[str, Any] = self.fields
        fields["kind"].choices = [(kind.value, kind.label) for kind in KINDS[task.family]]
        fields["kind"].initial = KINDS[task.family][0]
        fields["amendment"].empty_label = f"In force: {name_of(in_force) if in_force else 'as imported'}"
        fields["amendment"].queryset = task.revision.amendments.defer("changes").order_by("-number")
        fields["version"].empty_label = f"In force: version {versions.current(task.family).number}"
        fields["version"].queryset = GraderVersion.objects.filter(family=task.family).order_by("-number")
        if earlier:
            kept = {"amendment": earlier.amendment_id, "version": earlier.version_id}
            self.initial = {"kind": earlier.kind, "text": earlier.text, **kept, **self.initial}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            data["content"] = self._uploaded(data["file"]) if data["file"] else self._pasted(data["text"])
        return data

    def _pasted(self, text: str) -> bytes:
        """A browser ends every line with CRLF. Text that was not edited keeps the bytes of its file."""
        text = text.replace("\r\n", "\n").removeprefix("\ufeff")
        if self.earlier and self.cleaned_data["kind"] == PATCH and text == self.earlier.text:
            return bytes(self.earlier.content)
        return _within_limit(text).encode()

    def _uploaded(self, file: Any) -> bytes:
        if file.size > FILE_LIMIT:
            raise ValidationError(
                f"{file.name} is larger than {FILE_LIMIT // 2**20} MB. Choose a smaller file."
            )
        content = file.read()
        is_patch = self.cleaned_data["kind"] == PATCH
        if not is_patch or content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            content = _within_limit(_decoded(content, file.name)).encode()
        if b"\0" in content:
            raise ValidationError(f"{file.name} is not text. Choose a text file.")
        content = content.removeprefix(codecs.BOM_UTF8)
        # Git never ends its own lines with CRLF, so a patch that has nothing else was converted whole.
        return content.replace(b"\r\n", b"\n") if content.count(b"\r\n") == content.count(b"\n") else content


def _decoded(content: bytes, name: str) -> str:
    try:
        text = decoding.decode(content)[0] if content else ""
    except UnicodeError:
        text = "\0"
    if decoding.NOT_TEXT.search(text):
        raise ValidationError(f"{name} is not text. Save it as UTF-8 text.")
    return text


def _within_limit(text: str) -> str:
    if len(text) > TEXT_LIMIT:
        raise ValidationError(
            f"This has {len(text):,} characters, and the most is {TEXT_LIMIT:,}. Shorten it."
        )
    return text
