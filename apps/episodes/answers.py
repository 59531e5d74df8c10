"""The final response of a task whose answer is a file in the sandbox."""

import posixpath

from apps.episodes import documents, tools
from apps.episodes.models import Episode
from apps.families import support_for
from apps.jobs.errors import Failure
from apps.sandboxes.box import MIB
from apps.sandboxes.live import container_of


def write(episode: Episode, answer: str) -> None:
    if answer and (name := support_for(episode.task).answer_file):
        tools.create(episode, name, answer)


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
