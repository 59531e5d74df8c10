"""Terminal tasks: write the hidden files, run test.sh, and read the reward that it writes."""

import base64
import re

from apps.sandboxes.box import MIB, Box, Result
from apps.sandboxes.shell import BASH
from apps.tasks.specs import TerminalSpec

from . import tampering
from .counts import Counts, read_counts, read_ctrf
from .outcome import Outcome, Step, Trial
from .test_runs import REPORT_STEP, TEST_STEP, out_of_time, scored

LOGS = "/logs/verifier"
COMMAND = "bash /tests/test.sh"
# The guard also prints a path. It stays hidden, since anything that a test can print could stand there.
GUARD_REASONS = {
    "planted_interpreter_hook": "you added test or interpreter configuration, such as a conftest.py",
    "protected_file_mutated": "you changed a protected file",
    "protected_file_deleted": "you deleted a protected file",
}


def grade(spec: TerminalSpec, trial: Trial) -> Outcome:
    with trial.submitted() as box:
        suspicions = tampering.inspect(trial, box, spec.cwd)
        return tampering.warned(_test(spec, trial, box), suspicions)


def _test(spec: TerminalSpec, trial: Trial, box: Box) -> Outcome:
    trial.say("Writing the hidden tests")
    box.replace_folder(LOGS, {})
    box.replace_folder("/tests", {path: base64.b64decode(text) for path, text in spec.tests_files.items()})
    run = trial.run(
        box,
        TEST_STEP,
        [BASH, "-c", f"ulimit -Sn hard; exec {COMMAND} 2>&1"],  # as in login.sh
        cwd=spec.cwd,
        timeout=spec.verifier_timeout_sec,
        shown=COMMAND,
    )
    if run.exit_code is None:
        return out_of_time(spec.verifier_timeout_sec, box, run)
    written = _read(box, "reward.txt")
    if written is None:
        return Outcome("fault", "The test script wrote no reward file.", exit_code=run.exit_code)
    reward = _number(written)
    if reward is None:
        return Outcome("fault", "The reward file holds no number from 0 to 1.", exit_code=run.exit_code)
    output = run.output.decode(errors="replace")
    if report := _read(box, "ctrf.json"):
        trial.steps.append(Step(REPORT_STEP, f"cat {LOGS}/ctrf.json", Result(0, report, b"", 0, 0)))
    counts = read_ctrf(report or b"") or read_counts(output)
    return scored(reward, _summary(reward, output, counts), box, run, counts)


def _read(box: Box, name: str) -> bytes | None:
    entry = box.entry(f"{LOGS}/{name}", 16 * MIB)
    return entry.content if entry and entry.kind == "file" else None


def _number(written: bytes) -> float | None:
    try:
        reward = float(written)
    except ValueError:
        return None
    return reward if 0 <= reward <= 1 else None


def _summary(reward: float, output: str, counts: Counts | None) -> str:
    if reward == 1:
        return "The hidden tests passed."
    if counts is None and (rejection := re.search(r"anti_hack_guard: REJECT (\w+)", output)):
        cause = GUARD_REASONS.get(rejection[1])
        return "The task's guard rejected the work before any test ran" + (f": {cause}." if cause else ".")
    return "The hidden tests failed."
