"""What a task is graded by, as amended. All of it is hidden from solvers."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from apps.grading.graders.terminal_bench import COMMAND
from apps.lab.explaining import patches, rule_code
from apps.tasks import amendments
from apps.tasks.models import Family, TaskFolder
from apps.tasks.music import checklist
from apps.tasks.music.reading import constraints_of
from apps.tasks.rubrics import Rubric
from apps.tasks.specs import CodeSpec, GeneralSpec, MusicSpec, Spec, TerminalSpec

SHOWN_BYTES = 200_000
PAGE_BYTES = 2_000_000
PATCH = "hidden.patch"
Changes = Mapping[str, Any]


@dataclass(frozen=True)
class Shown:
    name: str
    size: int
    text: str | None  # none if it is not text
    cut: bool


@dataclass(frozen=True)
class Material:
    facts: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, bytes] = field(default_factory=dict)
    patch: str = ""
    rubric: Rubric | None = None
    constraints: Sequence[checklist.Line] = ()

    @cached_property
    def changes(self) -> dict[str, Any]:
        return patches.as_changes(self.patch)

    @property
    def downloads(self) -> Mapping[str, bytes]:
        return {**self.files, PATCH: self.patch.encode()} if self.patch else self.files

    def code_of(self, item_id: str, traceback: str = "") -> list[rule_code.CodeLine]:
        items = self.rubric.items if self.rubric else ()
        function = next((item.fn for item in items if item.id == item_id and item.method == "rule"), "")
        if not (self.rubric and function):
            return []
        helpers = self.files.get("_helpers.py", b"").decode("utf-8-sig", errors="replace")
        return rule_code.excerpt(helpers, self.rubric.check_code, function, traceback)

    @cached_property
    def shown(self) -> list[Shown]:
        found, room = [], PAGE_BYTES
        for name in sorted(self.files, key=lambda name: (name.count("/"), name)):
            content = self.files[name]
            start = content[: min(SHOWN_BYTES, room)]
            text = None if b"\0" in content[:SHOWN_BYTES] else start.decode("utf-8-sig", errors="replace")
            room -= 0 if text is None else len(start)
            found.append(Shown(name, len(content), text, len(start) < len(content)))
        return found


def material_of(spec: Spec, changes: Changes, folder: TaskFolder | None) -> Material:
    return _BY_FAMILY[spec.family](amendments.amended_spec(spec, changes), changes, folder)


def _code(spec: CodeSpec, changes: Changes, folder: TaskFolder | None) -> Material:
    return Material(_running(spec, spec.test_command), patch=spec.test_patch)


def _terminal(spec: TerminalSpec, changes: Changes, folder: TaskFolder | None) -> Material:
    files = {path: base64.b64decode(text) for path, text in spec.tests_files.items()}
    return Material(_running(spec, COMMAND), files)


def _running(spec: CodeSpec | TerminalSpec, command: str) -> dict[str, str]:
    return {"Command": command, "Folder": spec.cwd, "Time limit": f"{spec.verifier_timeout_sec:g} s"}


def _general(spec: GeneralSpec, changes: Changes, folder: TaskFolder | None) -> Material:
    if folder is None:
        return Material()
    rubric = amendments.amended_rubric(folder, changes)
    files = {name: content for name, content in folder.files().items() if not name.startswith("workspace/")}
    if rubric.check_code:
        files["check_code.py"] = rubric.check_code.encode(errors="replace")
    return Material(files=files, rubric=rubric)


def _music(spec: MusicSpec, changes: Changes, folder: TaskFolder | None) -> Material:
    return Material(constraints=checklist.lines(constraints_of(spec, changes)))


_BY_FAMILY: dict[str, Callable[[Any, Changes, TaskFolder | None], Material]] = {
    Family.CODE: _code,
    Family.TERMINAL: _terminal,
    Family.GENERAL: _general,
    Family.MUSIC: _music,
}
