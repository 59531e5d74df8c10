"""Putting hidden tests in place by running the real grader, and halting it just before it runs them."""

import shlex
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from apps.decoding import as_text
from apps.families import FAMILIES
from apps.grading.graders import terminal_bench
from apps.grading.graders.outcome import Trial
from apps.grading.graders.test_runs import TEST_STEP
from apps.lab.stepping_in import kit
from apps.lab.stepping_in.kit import Briefing
from apps.sandboxes.box import Box, Result
from apps.sandboxes.shell import BASH, script
from apps.tasks.specs import CodeSpec, TerminalSpec

PATCH = "hidden.patch"
LONGEST_TYPED = 300
COMPLAINT_CHARACTERS = 4000


class Reached(Exception):
    pass


class HaltingTrial(Trial):
    def run(self, box: Box, name: str, command: Sequence[str], **how: Any) -> Result:
        if name == TEST_STEP:
            raise Reached
        return super().run(box, name, command, **how)


def furnish_code(spec: CodeSpec, trial: Trial, box: Box) -> Briefing:
    launcher, patch = script("login", spec.cwd), {PATCH: spec.test_patch.encode()}
    briefing = _prepare(spec, trial, box, spec.test_command)
    history = [spec.test_command, briefing.typed]
    if briefing.problem:
        briefing = replace(briefing, typed=f"git apply --reject {kit.FOLDER}/{PATCH}")
        history.append(briefing.typed)
    kit.install(box, patch | _runner(spec, box, spec.test_command, launcher), history)
    return briefing


def furnish_terminal(spec: TerminalSpec, trial: Trial, box: Box) -> Briefing:
    command = terminal_bench.COMMAND
    briefing = _prepare(spec, trial, box, command)
    runner = _runner(spec, box, command, [BASH, "-c"], logs=terminal_bench.LOGS)
    kit.install(box, runner, [command, briefing.typed])
    return briefing


def _prepare(spec: CodeSpec | TerminalSpec, trial: Trial, box: Box, command: str) -> Briefing:
    # A line break would run what came before it, and a tab would complete it.
    fits = command.isprintable() and len(command) <= LONGEST_TYPED
    briefing = Briefing(f"as-grader {shlex.quote(command)}" if fits else "as-grader", command)
    halting = HaltingTrial(**{**vars(trial), "submitted": lambda: nullcontext(box)})
    try:
        outcome = FAMILIES[spec.family].grader(spec, halting)
    except Reached:
        return briefing
    failed = next((step.result for step in reversed(halting.steps) if not step.result.ok), None)
    complaint = as_text(failed.errors.decode(errors="replace")) if failed else ""
    problem = "The grader refused this work." if outcome.status == "rejected" else outcome.summary
    return replace(briefing, problem=problem, complaint=complaint[-COMPLAINT_CHARACTERS:])


def _runner(
    spec: CodeSpec | TerminalSpec, box: Box, command: str, launcher: Sequence[str], logs: str = ""
) -> dict[str, bytes]:
    variables = box.run(["cat", "/proc/self/environ"]).output.decode(errors="surrogateescape")
    words = {"cwd": spec.cwd, "seconds": f"{spec.verifier_timeout_sec:g}", "tests": command, "logs": logs}
    lists = {"launcher": launcher, "environment": variables.split("\0")[:-1]}
    lines = [f"{name}={shlex.quote(word)}\n" for name, word in words.items()]
    lines += [f"{name}=({shlex.join(values)})\n" for name, values in lists.items()]
    settings = "".join(lines).encode(errors="surrogateescape")
    return {"settings": settings, "as-grader.sh": kit.program("as-grader.sh")}
