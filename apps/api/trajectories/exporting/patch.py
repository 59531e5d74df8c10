"""The working folder's stored changes as a patch for `git apply`, where they are enough for an exact one."""

import re

from apps.api.trajectories.atif import Json
from apps.episodes.models import Episode
from apps.jobs.errors import Failure
from apps.paths import stays_inside

LINK = "120000"


def patch_of(episode: Episode) -> str:
    """Raises Failure, saying why, if there is none."""
    if episode.is_open:
        raise Failure("The work has not been frozen.")
    snapshot = episode.final_snapshot
    if snapshot is None or (changes := snapshot.changes()) is None:
        raise Failure("The changes were not kept, or are still being listed.")
    if changes["more"]:
        raise Failure("More files changed than the console lists.")
    return "".join(map(_of_file, changes["files"]))


def _of_file(file: Json) -> str:
    before, after = file["modes"]
    # The sandbox's own programs listed the changes, and the solver may have replaced those.
    if not stays_inside(file["path"]) or ".git" in file["path"].lower().split("/"):
        raise Failure(f"{file['path']} is not one of the working folder's files.")
    if not file["exact"]:
        raise Failure(f"The change to {file['path']} was not kept exactly. {file['note'] or 'Not UTF-8'}.")
    if before and after and (before == LINK) != (after == LINK):
        raise Failure(f"{file['path']} changed between a file and a link.")
    old, new = _quoted(f"a/{file['path']}"), _quoted(f"b/{file['path']}")
    lines = [f"diff --git {old} {new}"]
    if before is None or after is None:
        lines.append(f"new file mode {after}" if after else f"deleted file mode {before}")
    elif before != after:
        lines += [f"old mode {before}", f"new mode {after}"]
    elif not file["diff"]:
        return ""  # a change of permissions that git does not know
    if file["diff"]:
        lines += [f"--- {old if before else '/dev/null'}", f"+++ {new if after else '/dev/null'}"]
    return "\n".join([*lines, file["diff"]])


def _quoted(path: str) -> str:
    if not re.search(r'[\x00-\x20"\\\x7f]', path):
        return path
    return '"' + re.sub(r'[\x00-\x1f"\\\x7f]', lambda found: f"\\{ord(found[0]):03o}", path) + '"'
