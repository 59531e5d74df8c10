"""The throwaway container in which the work is compared, read and checked."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

from apps.jobs.errors import Failure
from apps.sandboxes.box import Box

from ..outcome import Item, Materials, Trial
from . import inside, rules, scoring
from .evidence import Evidence
from .inside.protocol import AFTER, BEFORE, CRASHED, KILLED, OUT_OF_TIME

PROGRAMS = "/grader/inside"
CHORE_SECONDS = 300


@dataclass(frozen=True)
class Examination:
    trial: Trial
    box: Box
    materials: Materials

    def lay_out(self) -> None:
        programs = {p.name: p.read_bytes() for p in files(inside).iterdir() if p.name.endswith(".py")}
        self.box.replace_folder(PROGRAMS, programs)
        self.box.replace_folder(BEFORE, self.materials.before)
        self.box.replace_folder(AFTER, self.materials.after)
        self._chore("Preparing the databases", "settle")

    def effects(self) -> dict[str, Any] | None:
        """They inform, so a comparison that fails does not cost the reward."""
        try:
            return self._chore("Comparing the files and tables", "compare")
        except ChoreFailed:
            return None

    def evidence(self, names: Sequence[str], limit: int) -> dict[str, Evidence]:
        present = [name for name in names if f"workspace/{name}" in self.materials.after]
        found = self._chore("Reading the documents", "texts", str(limit), *present) if present else {}
        return {name: Evidence(**found.get(name, {"problem": "is missing"})) for name in names}

    def check(self, item: Item, function: str, label: str, seconds: float) -> Item:
        check_code = self.materials.rubric.check_code
        if refusal := rules.refusal(check_code, function):
            return replace(item, score=0.0, mark=scoring.NOT_RUN, detail=refusal)
        script = rules.assemble(self.materials.helpers, check_code, function)
        run = self.trial.run(
            self.box,
            label,
            command_for("run_rule", str(seconds)),
            cwd="/grader",
            stdin=script.encode(errors="replace"),
            timeout=seconds + CHORE_SECONDS,
            shown=f"{function}(Path('/work/workspace'))",
        )
        if run.exit_code not in (0, CRASHED, KILLED, OUT_OF_TIME):
            raise Failure("The console could not set a rule up in its container.")
        return rules.scored(item, run, seconds)

    def _chore(self, label: str, program: str, *arguments: str) -> Any:
        """Only one that fails is kept as a step."""
        command = command_for(program, *arguments)
        run = self.trial.run(self.box, label, command, cwd="/grader", timeout=CHORE_SECONDS)
        if not run.ok or run.dropped:
            raise ChoreFailed(f"{label} failed in the grader's container.")
        self.trial.steps.pop()
        return json.loads(run.output.rpartition(b"\n")[2] or b"null")  # libraries print notices first


class ChoreFailed(Failure):
    pass


def command_for(program: str, *arguments: str) -> list[str]:
    return ["python3", "-X", "utf8", "-m", f"inside.{program}", *arguments]
