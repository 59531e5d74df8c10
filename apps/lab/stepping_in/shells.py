"""Debugging shells: a copy of a submission as its grader saw it, in an episode that is nobody's attempt."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction

from apps.accounts.models import User
from apps.episodes import events, lifecycle
from apps.episodes.jobs import engine_of, make_ready
from apps.episodes.models import Episode, Purpose, Terminal
from apps.grading import trials, versions
from apps.grading.graders.outcome import Trial
from apps.grading.models import Grade, Origin
from apps.jobs import queue
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.lab.stepping_in import hidden_tests, kit, rule_room
from apps.lab.stepping_in.kit import Briefing
from apps.sandboxes import live, names
from apps.sandboxes.box import Box
from apps.sandboxes.engine import terminals
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.preparation import STAGE_SECONDS
from apps.sandboxes.shell import script
from apps.tasks.models import Family
from apps.tasks.specs import SandboxSpec

ECHO_SECONDS = 5


@dataclass(frozen=True)
class Room:
    """Where a family's grader works."""

    furnish: Callable[[Any, Trial, Box], Briefing]
    guide: str  # a template
    helper_folder: str = ""  # to begin in, if it works in the helper image and not in the submission's

    def enter(self, trial: Trial) -> AbstractContextManager[Box]:
        return trial.helper() if self.helper_folder else trial.submitted()


ROOMS: Mapping[str, Room] = {
    Family.CODE: Room(hidden_tests.furnish_code, "lab/stepping_in/code.html"),
    Family.TERMINAL: Room(hidden_tests.furnish_terminal, "lab/stepping_in/terminal.html"),
    Family.GENERAL: Room(rule_room.furnish, "lab/stepping_in/rules.html", rule_room.FOLDER),
}


def room_for(grade: Grade) -> Room | None:
    room = ROOMS.get(grade.submission.task.family)
    return room if room and (room.helper_folder or grade.submission.snapshot_id) else None


@transaction.atomic
def open_shell(grade: Grade, lead: User) -> Episode:
    """A second click gives the first shell again, and wakes it."""
    submission, spec = grade.submission, grade.submission.revision.spec
    if (room := room_for(grade)) is None or not isinstance(spec, SandboxSpec):
        raise Failure("This was graded without a container, so there is no shell to open.")
    User.objects.select_for_update().get(pk=lead.pk)
    if shell := lead.shells.filter(debugged=grade, ended_at=None).first():
        lifecycle.resume(shell)
        return shell
    sandbox = live.reserve(spec, source=submission.snapshot)
    sandbox.environment = kit.ENVIRONMENT
    if room.helper_folder:
        sandbox.cwd = room.helper_folder
    elif submission.snapshot:
        sandbox.allowance = submission.snapshot.sandbox.allowance
    sandbox.save()
    shell = Episode(
        task=submission.task,
        revision=submission.revision,
        origin=Origin.PROBE,
        solver_name=lead.username,
        purpose=Purpose.DEBUGGING,
        exposed=True,
        sandbox=sandbox,
        debugger=lead,
        debugged=grade,
    )
    shell.job = queue.enqueue("start_shell", episode=str(shell.pk))
    shell.save()
    Terminal.objects.create(episode=shell, number=Terminal.MAIN)
    events.log(shell, "created", purpose=shell.purpose)
    return shell


def briefing_of(shell: Episode) -> dict[str, Any] | None:
    return shell.events.filter(kind="furnished").values_list("data", flat=True).last()


@queue.handler("start_shell", "interactive", engine_of)
def start_shell(job: Job, progress: Progress) -> None:
    make_ready(job, lambda shell: _start(shell, progress))


def _start(shell: Episode, progress: Progress) -> None:
    grade, sandbox = shell.debugged, shell.get_sandbox()
    assert grade is not None
    room, terms = ROOMS[shell.task.family], versions.terms_of(grade)
    trial = trials.trial_of(grade.submission, terms, progress)
    with room.enter(trial) as box:
        assert isinstance(box, Container)
        briefing = room.furnish(trials.spec_of(grade.submission, terms), trial, box)
        progress("Opening the shell")
        # The Changes tab and Revert then go by this moment. A solver may have broken the tools that it needs.
        box.run(script("changes", "record"), cwd=_existing(box, sandbox.cwd), timeout=STAGE_SECONDS)
        image = box.commit(names.tag("furnished", sandbox.pk.hex), names.labels("furnished"))
    live.start_furnished(sandbox, image)
    _type(live.container_of(sandbox), briefing.typed)
    events.log(shell, "furnished", events.CONSOLE, **asdict(briefing))


def _existing(box: Box, folder: str) -> str:
    return folder if box.run(["test", "-d", folder]).ok else kit.FOLDER


def _type(container: Container, line: str) -> None:
    """It is in the history as well, so nothing is lost if the shell does not take it."""
    with closing(terminals.attach(container).socket) as connection, suppress(OSError):
        connection.settimeout(ECHO_SECONDS)
        connection.sendall(line.encode())
        if line:
            connection.recv(1)
