"""Moving a main terminal's lease to the process that its solver's tab has reached.

That process joins the shell first, and then makes an offer. The holder accepts only if it has had no output
since before the join. Then its recording ends exactly where the new connection begins.
"""

import time

from django.db.models.functions import Now

from apps.episodes.models import Terminal
from apps.episodes.terminals import leases
from apps.sandboxes.engine import terminals
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.live import container_of

ANSWER_SECONDS = 3  # longer than a recorder's round, so that this works without Redis too
LOOK_SECONDS = 0.03


def offer(
    terminal_id: int, recorder: str, inherited: dict[int, terminals.Attachment]
) -> terminals.Attachment | None:
    """The connection waits in `inherited` from the start: the recorder may be first to see the lease move."""
    terminal = Terminal.objects.select_related("episode__sandbox").annotate(now=Now()).get(pk=terminal_id)
    if terminal.number != Terminal.MAIN or terminal.recorder == recorder:
        return None
    try:
        attachment = terminals.attach(container_of(terminal.episode.get_sandbox()))
    except SandboxError:
        return None
    inherited[terminal_id] = attachment
    accepted = False
    try:
        if leases.offer(terminal, recorder, terminal.now):
            deadline = time.monotonic() + ANSWER_SECONDS
            while leases.is_unanswered(terminal_id, recorder) and time.monotonic() < deadline:
                time.sleep(LOOK_SECONDS)
            accepted = leases.withdraw(terminal_id, recorder)
    finally:
        if not accepted and inherited.pop(terminal_id, None) is not None:
            attachment.socket.close()
    return attachment if accepted else None
