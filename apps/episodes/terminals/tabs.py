"""Which terminals an episode has, and connecting to them. Everything here blocks."""

from contextlib import suppress
from dataclasses import dataclass

from django.db.models import Max, Sum
from django.utils import timezone

from apps.episodes import events
from apps.episodes.models import Episode, State, Terminal
from apps.episodes.terminals import chunks, leases
from apps.episodes.transitions import announce, changing, require
from apps.families import set_up_of
from apps.jobs.errors import Failure
from apps.sandboxes.engine import terminals
from apps.sandboxes.errors import NotRunning
from apps.sandboxes.live import container_of, shell_environment
from apps.sandboxes.shell import script, source

MOST_TERMINALS = 8


@dataclass(frozen=True)
class Connection:
    terminal: Terminal
    attachment: terminals.Attachment
    recent_output: bytes
    recorded: int
    new_shell: bool  # the shell that made the recent output has gone
    mark_key: str
    seamless: bool  # nothing was printed between the recording's end and this connection


def add(episode: Episode) -> int:
    with changing(episode):
        require(episode, State.ACTIVE)
        episode.get_sandbox()
        if episode.terminals.filter(closed_at=None).count() >= MOST_TERMINALS:
            raise Failure(f"An episode has at most {MOST_TERMINALS} terminals. Close one first.")
        number = (episode.terminals.aggregate(last=Max("number"))["last"] or 0) + 1
        Terminal.objects.create(episode=episode, number=number)
        events.log(episode, "terminal_opened", number=number)
        announce(episode)
    return number


def close(episode: Episode, number: int) -> None:
    if number == Terminal.MAIN:
        raise Failure("The main terminal cannot be closed.")
    with changing(episode):
        require(episode, State.ACTIVE)
        if episode.terminals.filter(number=number, closed_at=None).update(closed_at=timezone.now()):
            events.log(episode, "terminal_closed", number=number)
            announce(episode)
    container_of(episode.get_sandbox()).run(script("extra-shell", number))


def connect(
    terminal_id: int, recorder: str = "", inherited: terminals.Attachment | None = None
) -> Connection:
    """`inherited` is a connection that begins where the recording ends."""
    try:
        return _connect(terminal_id, recorder, inherited)
    except BaseException:
        if inherited:
            inherited.socket.close()
        raise


def _connect(terminal_id: int, recorder: str, inherited: terminals.Attachment | None) -> Connection:
    terminal = Terminal.objects.select_related("episode__sandbox", "episode__task").get(pk=terminal_id)
    terminal.recorder = recorder
    sandbox = terminal.episode.sandbox
    assert sandbox is not None
    container = container_of(sandbox)
    if not (since := container.started_at() if inherited else container.running_since()):
        raise NotRunning("The sandbox is not running.")
    recent = chunks.recent_output(terminal)
    recorded = terminal.chunks.aggregate(size=Sum("size"))["size"] or 0
    earlier, terminal.shell_since = terminal.shell_since, since
    if not leases.as_leased(terminal).update(shell_since=terminal.shell_since):
        raise leases.LeaseLost
    if inherited:
        attachment = inherited
    elif terminal.number == Terminal.MAIN:
        attachment = terminals.attach(container)
    else:
        env = shell_environment(sandbox, set_up_of(terminal.episode.task))
        command = script("extra-shell", terminal.number, sandbox.cwd, sandbox.mark_key, source("marks"))
        attachment = terminals.spawn(container, command, env)
    new_shell = terminal.number != Terminal.MAIN or earlier != terminal.shell_since
    return Connection(terminal, attachment, recent, recorded, new_shell, sandbox.mark_key, bool(inherited))


def shell_ended(terminal: Terminal) -> None:
    """An extra terminal closes when its shell exits, but outlasts a restart of the sandbox."""
    episode = Episode.objects.get(pk=terminal.episode_id)
    assert episode.sandbox is not None
    container = container_of(episode.sandbox)
    # A recorder that takes over hangs up the old shell, which is no reason to close the terminal.
    if (
        terminal.number != Terminal.MAIN
        and episode.state == State.ACTIVE
        and leases.as_leased(terminal).exists()
    ):
        with suppress(Failure):
            if container.running_since() == terminal.shell_since:
                close(episode, terminal.number)
