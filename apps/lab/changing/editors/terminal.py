import hashlib
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from django import forms
from django.http import QueryDict

from apps.lab.changing.editors import base
from apps.lab.changing.editors.base import Changes, Editor, Original, Uploads
from apps.lab.changing.typed import EditForm, TextField
from apps.tasks.amendments import amended_spec

SCRIPT = "test.sh"
TEXT_LIMIT = 2**20  # bytes of a file that is edited in the page
UPLOAD_LIMIT = 4 * 2**20


def text_of(content: bytes) -> str | None:
    if len(content) <= TEXT_LIMIT and b"\0" not in content:
        with suppress(UnicodeDecodeError):
            return content.decode()
    return None


def files_of(original: Original, changes: Changes) -> dict[str, bytes]:
    stored = dict(amended_spec(original.revision.spec, changes))["tests_files"]
    return {path: b64decode(stored[path]) for path in sorted(stored, key=lambda path: (path != SCRIPT, path))}


class LimitForm(EditForm):
    verifier_timeout_sec = base.seconds_field("Time limit in seconds")


class FileForm(EditForm):
    path = forms.CharField(label="Path under /tests", required=False, max_length=255)
    upload = forms.FileField(label="Or take a file's bytes", required=False, allow_empty_file=True)
    # A browser cannot be handed an upload back, so it travels here when the form is shown again.
    held = forms.CharField(required=False, widget=forms.HiddenInput)
    remove = forms.BooleanField(label="Remove this file", required=False)

    def __init__(
        self, data: Any, uploads: Uploads, prefix: str, path: str = "", content: bytes = b""
    ) -> None:
        text = text_of(content)
        super().__init__(data, prefix=prefix, initial={"path": path, "text": text})
        self.name, self.content, self.is_text = path, content, text is not None
        if self.is_text:
            self.fields["text"] = TextField("Text", code=path or "new.py", rows=14)
        upload = uploads.get(self.add_prefix("upload"))
        self.too_large = upload is not None and upload.size > UPLOAD_LIMIT
        if upload is not None and not self.too_large:
            data[self.add_prefix("held")] = "=" + b64encode(upload.read()).decode()
            data[self.add_prefix("path")] = data.get(self.add_prefix("path")) or upload.name

    def clean(self) -> None:
        super().clean()
        values = self.cleaned_data
        if self.too_large:
            self.add_error("upload", f"A file holds at most {UPLOAD_LIMIT // 2**20} MB.")
        try:
            typed = values["text"].encode() if "text" in values else self.content
            values["content"] = b64decode(values["held"][1:]) if values.get("held") else typed
        except ValueError:
            self.add_error("upload", "The file did not arrive whole. Choose it again.")
        if "path" in self.changed_data and (path := values.get("path")):
            values["path"] = path = path.removeprefix("/tests/")
            if {"", ".", ".."} & set(path.split("/")) or "\\" in path:
                self.add_error("path", "Give a path inside /tests, such as data/expected.json.")
        elif values.get("path") == "" and not values["remove"] and (self.name or values.get("content")):
            self.add_error("path", "Give the file a path.")


class TerminalEditor(Editor):
    template = "lab/changing/terminal.html"

    def __init__(self, original: Original, start: Changes, data: QueryDict | None, uploads: Uploads) -> None:
        super().__init__(original, start, data, uploads)
        data = None if data is None else data.copy()
        self.form = LimitForm(data, initial=dict(amended_spec(original.revision.spec, start)))
        files = enumerate(files_of(original, start).items())
        self.rows = [FileForm(data, uploads, f"file{place}", *file) for place, file in files]
        self.rows += [FileForm(data, uploads, f"new{place}") for place in range(base.SPARE_ROWS)]
        self.forms = [self.form, *self.rows]

    def is_valid(self) -> bool:
        if not super().is_valid():
            return False
        kept = self._kept()
        paths = [row.cleaned_data["path"] for row in kept]
        folders = {str(parent) for path in paths for parent in PurePosixPath(path).parents}
        for row, path in zip(kept, paths, strict=True):
            if paths.count(path) > 1 or path in folders:
                row.add_error("path", "Another file or folder has this path.")
        if SCRIPT not in paths:
            self.form.add_error(None, f"Keep a file called {SCRIPT}: it is what the grader runs.")
        return super().is_valid()

    def changes(self) -> Changes:
        imported = files_of(self.original, {})
        files = {row.cleaned_data["path"]: row.cleaned_data["content"] for row in self._kept()}
        edited = {path: b64encode(each).decode() for path, each in base.differing(files, imported).items()}
        return base.without_empty(
            spec=base.differing(self.form.cleaned_data, dict(self.original.revision.spec)),
            files=edited | dict.fromkeys(imported.keys() - files.keys()),
        )

    def _kept(self) -> list[FileForm]:
        return [row for row in self.rows if row.cleaned_data["path"] and not row.cleaned_data["remove"]]

    @staticmethod
    def described(original: Original, changes: Changes) -> dict[str, str]:
        seconds = dict(amended_spec(original.revision.spec, changes))["verifier_timeout_sec"]
        texts = {
            f"/tests/{path}": _readable(content) for path, content in files_of(original, changes).items()
        }
        return texts | {"Time limit in seconds": base.number(seconds)}


def _readable(content: bytes) -> str:
    text = text_of(content)
    return f"{len(content):,} bytes, SHA-256 {hashlib.sha256(content).hexdigest()}" if text is None else text
