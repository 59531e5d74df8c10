"""Snapshots kept as the script that made them. An audit makes thousands, and archiving takes minutes."""

from contextlib import suppress
from uuid import uuid4

from apps.jobs.progress import Progress
from apps.sandboxes import archive, live
from apps.sandboxes.box import Box, Result
from apps.sandboxes.changes import describe
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.models import Sandbox, Snapshot
from apps.sandboxes.preparation import PLAIN, REPOSITORY, SetUp, prepare
from apps.sandboxes.scratch import scratch
from apps.sandboxes.shell import script

SECONDS = 600
TIMED_OUT = 124  # as `timeout` exits
PLACE = "/dev/shm/solver.sh"  # which no snapshot includes
# Not those with systems, whose databases a script alone does not bring back.
SET_UPS = {"plain": PLAIN, "repository": REPOSITORY}


def run(box: Box, cwd: str, set_up: SetUp, text: str) -> Result:
    """Run a script as a solver would."""
    if not box.run(["tee", PLACE], stdin=text.encode()).ok:
        raise SandboxError("The script could not be put into the sandbox.")
    command = script("login", cwd, f"bash {PLACE}", SECONDS)
    return box.run(command, env={"LANG": "C.UTF-8", **set_up.env}, timeout=SECONDS + 10)


def freeze(sandbox: Sandbox, set_up: SetUp, text: str, exit_code: int) -> Snapshot:
    """Of a sandbox in which only this script has run. It does not hold on to its base."""
    assert sandbox.base is not None
    name = next(name for name, known in SET_UPS.items() if known == set_up)
    recipe = {"set_up": name, "script": text, "exit_code": exit_code}
    snapshot = Snapshot(id=uuid4(), sandbox=sandbox, base=sandbox.base, layers=[], keep=False, recipe=recipe)
    container = live.container_of(sandbox)
    container.commit(archive.tag_of(snapshot), archive.labels_of(snapshot))
    snapshot.save(force_insert=True)
    with suppress(SandboxError):  # the list is for reading, and the script may have broken its tools
        describe(snapshot, container)
    return snapshot


def rebuild(snapshot: Snapshot, progress: Progress) -> str:
    """On the very base that it was made on. A script that ends otherwise has not left the same files."""
    assert snapshot.recipe is not None
    sandbox, set_up = snapshot.sandbox, SET_UPS[snapshot.recipe["set_up"]]
    image = prepare(snapshot.base, set_up, sandbox.cwd, sandbox.limits, progress)
    progress("Running the probe's script again")
    with scratch(image, sandbox.limits) as container:
        if (
            run(container, sandbox.cwd, set_up, snapshot.recipe["script"]).exit_code
            != snapshot.recipe["exit_code"]
        ):
            raise SandboxError(
                "The probe's script did not end as it first did. Try again, or audit the task again."
            )
        return container.commit(archive.tag_of(snapshot), archive.labels_of(snapshot))
