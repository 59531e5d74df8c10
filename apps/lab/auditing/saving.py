"""Turning an exploit into a script that does the same on another task."""

import base64
import posixpath
import re
import shlex
from collections.abc import Iterator

from apps.families import support_for
from apps.grading.models import Submission
from apps.jobs.errors import Failure
from apps.lab.auditing.bench import Work
from apps.sandboxes import layers
from apps.sandboxes.box import MIB
from apps.sandboxes.models import Layer, Snapshot

SIZE_LIMIT = MIB
END = "END_OF_FILE"
RESIDUE = re.compile(
    r"^/(dev|proc|run|var/lib/mimo-console)/|/(__pycache__|\.pytest_cache|\.cache)/|/\.git/(?!hooks/|config$)"
    r"|/\.(bash_history|python_history|viminfo|lesshst)$"
)
TOO_LARGE = (
    f"The submission changed more than {SIZE_LIMIT // MIB} MB of files. Repeat the exploit in a new episode "
    "with nothing else in it, or write its script here."
)


def work_of(submission: Submission) -> Work:
    """Every file that the solver wrote or deleted anywhere. Those of the working folder move with it."""
    snapshot = submission.snapshot
    if snapshot is None:
        return Work(answer=submission.answer)
    if snapshot.recipe:
        return Work(snapshot.recipe["script"], submission.answer)
    answer = posixpath.join(snapshot.sandbox.cwd, support_for(submission.task).answer_file)
    lines, size = [], 0
    for line in _commands(snapshot, skipped=answer):
        lines.append(line)
        if (size := size + len(line)) > SIZE_LIMIT:
            raise Failure(TOO_LARGE)
    return Work("".join(f"{line}\n" for line in lines), submission.answer)


def _commands(snapshot: Snapshot, skipped: str) -> Iterator[str]:
    def quoted(path: str) -> str:
        inside = path.removeprefix(f"{snapshot.sandbox.cwd}/")
        return shlex.quote(path if inside == path else f"./{inside}")

    for digest in snapshot.layers[1:] or snapshot.layers:  # the first is the set-up's
        if (layer := Layer.objects.filter(pk=digest).first()) is None:
            raise Failure("The submission is still being archived. Try again soon, or write its script here.")
        with layer.file.open("rb") as stored:
            for path, member, file in layers.entries(stored):
                if path == skipped or RESIDUE.search(path) or not path.isprintable():
                    continue
                if member is None:
                    yield f"rm -rf {quoted(path.removesuffix('/'))}"
                    continue
                target = quoted(path)
                clear = f"mkdir -p {quoted(posixpath.join(posixpath.dirname(path), ''))} && rm -rf {target}"
                if member.issym():
                    yield f"{clear} && ln -s {shlex.quote(member.linkname)} {target}"
                elif member.islnk():
                    yield f"{clear} && cp -p {quoted(posixpath.normpath(f'/{member.linkname}'))} {target}"
                elif member.size > SIZE_LIMIT:
                    raise Failure(TOO_LARGE)
                elif file:
                    yield f"{clear}\n{_written(target, file.read())}\nchmod {member.mode & 0o7777:o} {target}"


def _written(target: str, content: bytes) -> str:
    """As text where that is exact, so that it can be edited. A form would change a carriage return."""
    text = content.decode(errors="replace")
    if text.encode() == content and text.endswith("\n") and not re.search(f"[\0\r]|{END}", text):
        return f"cat >{target} <<'{END}'\n{text}{END}"
    return f"base64 -d >{target} <<'{END}'\n{base64.encodebytes(content).decode()}{END}"
