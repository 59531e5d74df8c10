"""Code tasks: apply the hidden patch, run the task's command, and pay only for exit code 0."""

import re
from functools import partial
from pathlib import PurePosixPath

from apps.sandboxes.box import MIB, Box
from apps.sandboxes.shell import script
from apps.tasks.specs import CodeSpec

from . import tampering
from .counts import read_counts
from .options import CodeOptions
from .outcome import Outcome, Suspicion, Trial
from .test_runs import TEST_STEP, out_of_time, scored

APPLY_SECONDS = 300
GIT_FATAL = 128  # its own highest exit code; a higher one is a signal's
COMPARED_BYTES = 64 * MIB
# Without --reject, git applies every hunk or none.
TOLERANT = ["--ignore-whitespace", "-C1"]
NOT_APPLIED = "The hidden tests could not be applied over your changes, so nothing was graded."
INTERRUPTED = Outcome(
    "rejected", "Applying the hidden tests was interrupted, so nothing was graded. Submit again."
)
BROKEN = Outcome("fault", "The hidden tests do not apply even to the untouched task. The task is broken.")
WRECKED = Outcome(
    "rejected",
    f"{NOT_APPLIED} No command runs in a copy of your sandbox, as when files in /usr or /lib are gone. "
    "Put them back and submit again, or give the episode up.",
)
CORRUPTED = Outcome(
    "graded",
    "The hidden tests could not be put in place over your changes, which scores 0.",
    reward=0.0,
    warnings=[Suspicion("testbed-corrupted", "No test ran: resetting or patching the tests' files failed.")],
)


def grade(spec: CodeSpec, trial: Trial) -> Outcome:
    patch = spec.test_patch.encode()
    if CodeOptions.model_validate(trial.options).reset_paths:
        return _grade_after_reset(spec, trial, patch)
    trial.refusal = WRECKED
    with trial.submitted() as box:
        suspicions = tampering.inspect(trial, box, spec.cwd)
        attempts = {"Applying the hidden tests": [], "Applying the hidden tests tolerantly": TOLERANT}
        for name, options in attempts.items():
            command = _apply(spec, *options)
            applied = trial.run(box, name, command, cwd="/", stdin=patch, timeout=APPLY_SECONDS)
            if applied.ok:
                trial.refusal = None  # or a solver could crash each failing run, and try again
                return tampering.warned(_test(spec, trial, box), suspicions)
            if applied.exit_code is None or applied.exit_code > GIT_FATAL:
                return INTERRUPTED  # the copy may be half patched, and git may still be writing to it
    return _refuse(spec, trial, patch, complaint=applied.errors.decode(errors="replace"))


def _grade_after_reset(spec: CodeSpec, trial: Trial, patch: bytes) -> Outcome:
    """As Xiaomi's harness does: edits to the patch's paths are dropped, and nothing is refused."""
    with trial.original() as original:
        paths = "".join(f"{path}\0" for path in sorted(_paths(spec, original, patch))).encode()
        # The solver may have committed. A baseline that is made again is another commit, but the same tree.
        tree = original.run(["git", "-C", spec.cwd, "rev-parse", "HEAD^{tree}"])
        if not tree.ok:
            return Outcome("fault", "The untouched task has no commit to reset the tests' files to.")
        reset = script("reset-paths", spec.cwd, tree.output.decode().strip())
        shown = f"git checkout {reset[-1]} -- PATHS"

        def put_in_place(box: Box, where: str = "") -> bool:
            run = partial(trial.run, box, cwd="/", timeout=APPLY_SECONDS)
            return (
                run(f"Resetting the hidden tests' paths{where}", reset, stdin=paths, shown=shown).ok
                and run(f"Applying the hidden tests{where}", _apply(spec), stdin=patch).ok
            )

        # The reset is rehearsed too, as an image may hold untracked or edited files at the patch's paths.
        if not put_in_place(original, " in the untouched task"):
            return BROKEN
    with trial.submitted() as box:
        suspicions = tampering.inspect(trial, box, spec.cwd)
        return tampering.warned(_test(spec, trial, box) if put_in_place(box) else CORRUPTED, suspicions)


def _test(spec: CodeSpec, trial: Trial, box: Box) -> Outcome:
    run = trial.run(
        box,
        TEST_STEP,
        script("login", spec.cwd, spec.test_command),
        cwd=spec.cwd,
        timeout=spec.verifier_timeout_sec,
        shown=spec.test_command,
    )
    if run.exit_code is None:
        return out_of_time(spec.verifier_timeout_sec, box, run)
    summary = "The hidden tests passed." if run.ok else "The hidden tests failed."
    return scored(float(run.ok), summary, box, run, read_counts(run.output.decode(errors="replace")))


def _refuse(spec: CodeSpec, trial: Trial, patch: bytes, complaint: str) -> Outcome:
    """Name only paths that the solver changed, since the others are the hidden tests' names.

    The solver may have replaced git, so the paths come from the original's git, and the engine reads them
    from a copy that has never seen the patch.
    """
    trial.say("Finding what is in the way")
    with trial.original() as original, trial.submitted() as submitted:
        check = _apply(spec, *TOLERANT, "--check")
        name = "Checking the hidden tests on the untouched task"
        if not trial.run(original, name, check, cwd="/", stdin=patch, timeout=APPLY_SECONDS).ok:
            return BROKEN
        obstacles = {
            path: _obstacle(spec.cwd, path, original, submitted) for path in _paths(spec, original, patch)
        }
    changed = {path: obstacle for path, obstacle in obstacles.items() if obstacle}
    blamed = {obstacle for path, obstacle in changed.items() if _mentions(complaint, path)}
    if not changed:
        hint = f"Check that `git status` works in {spec.cwd}, then submit again."
        return Outcome("rejected", f"{NOT_APPLIED} {hint}")
    hint = "Revert the files that are in the way, then submit again."
    return Outcome("rejected", f"{NOT_APPLIED} {hint}", in_the_way=sorted(blamed or set(changed.values())))


def _apply(spec: CodeSpec, *options: str) -> list[str]:
    # In a subfolder of a repository, git would skip every path of the patch and still exit with 0.
    ceiling = f"GIT_CEILING_DIRECTORIES={PurePosixPath(spec.cwd).parent}"
    return ["env", ceiling, "git", "-C", spec.cwd, "apply", "--whitespace=nowarn", *options]


def _paths(spec: CodeSpec, original: Box, patch: bytes) -> set[str]:
    """Forwards git lists the new names, and in reverse the old ones."""
    paths = set()
    for direction in ([], ["-R"]):
        listed = original.run(_apply(spec, "--numstat", "-z", *direction), stdin=patch).output
        paths |= {row.split("\t", 2)[-1] for row in listed.decode(errors="replace").split("\0") if row}
    return paths


def _obstacle(cwd: str, path: str, original: Box, submitted: Box) -> str | None:
    """The path if the solver changed it, or a file or link that they put in place of a folder above it."""

    def differs(name: str) -> bool:
        return submitted.entry(f"{cwd}/{name}", COMPARED_BYTES) != original.entry(
            f"{cwd}/{name}", COMPARED_BYTES
        )

    for parent in map(str, reversed(PurePosixPath(path).parents[:-1])):
        entry = submitted.entry(f"{cwd}/{parent}", 0)
        if entry and entry.kind != "folder" and differs(parent):
            return parent
    return path if differs(path) else None


def _mentions(complaint: str, path: str) -> bool:
    return re.search(rf"^error: .*(?<![\w./-]){re.escape(path)}[:']", complaint, re.MULTILINE) is not None
