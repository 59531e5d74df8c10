"""The final response: a file in the sandbox or, where there is none, text on the episode."""

import posixpath

from apps.decoding import as_text
from apps.episodes import documents, events, tools
from apps.episodes.errors import Refused
from apps.episodes.models import Episode, State
from apps.episodes.transitions import changing, require
from apps.families import support_for
from apps.jobs.errors import Failure
from apps.sandboxes import diffs
from apps.sandboxes.box import MIB
from apps.sandboxes.live import container_of

TEXT_LIMIT = 1_000_000  # characters


def write(episode: Episode, answer: str) -> None:
    if episode.sandbox is None:
        _keep(episode, as_text(answer))
    elif answer and (name := support_for(episode.task).answer_file):
        tools.create(episode, name, answer)


def _keep(episode: Episode, answer: str) -> None:
    if len(answer) > TEXT_LIMIT:
        raise Refused(f"An answer holds at most {TEXT_LIMIT:,} characters. This one was not saved.")
    with changing(episode):
        require(episode, State.ACTIVE)
        if answer != episode.answer:
            diff = diffs.hunks(episode.answer.encode(), answer.encode()) or ""
            events.log(episode, "answer_saved", diff=diff[: tools.LOGGED_OUTPUT])
            episode.answer = answer


def read_frozen(episode: Episode) -> str | None:
    """None where the family has no answer file. A link or a folder in its place is no answer."""
    name = support_for(episode.task).answer_file
    if not name or episode.sandbox is None:
        return None
    entry = container_of(episode.sandbox).entry(
        posixpath.join(episode.sandbox.cwd, name), documents.EDIT_LIMIT
    )
    if entry is None or entry.kind != "file":
        return ""
    if entry.content is None:
        raise Failure(f"{name} is larger than {documents.EDIT_LIMIT // MIB} MB. Shorten it.")
    try:
        return documents.decode(entry.content, name).content.decode("utf-8-sig")
    except Failure as error:
        raise Failure(f"{error} Save it as UTF-8.") from error
