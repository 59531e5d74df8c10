"""Uploads and reverts have no tool of their own. These are the calls that write the same bytes."""

import base64
import posixpath
import shlex

from apps.api.trajectories.atif import Json
from apps.api.trajectories.exporting.drafts import Call, Draft
from apps.episodes import documents
from apps.sandboxes.box import MIB
from apps.sandboxes.files import FileError

PIECE = 57 * 1024  # bytes whose base64 fits in one command
NOT_KEPT = (
    f"The log keeps files of up to {documents.EDIT_LIMIT // MIB} MB, and no folders, so this does not replay."
)


def upload(at: float, data: Json) -> Draft:
    extra = {"action": "upload", "size": data["size"], "sha256": data["digest"]}
    if data.get("content") is None:
        message = f"The solver uploaded {data['path']}."
        return Draft(at, "system", message, extra=extra, caveats={"not_kept": NOT_KEPT})
    return Draft(at, calls=_write(data["path"], base64.b64decode(data["content"])), extra=extra)


def revert(at: float, data: Json) -> Draft:
    draft = Draft(at, extra={"action": "revert", "paths": data["paths"]})
    for path, original in zip(data["paths"], data["originals"], strict=True):
        if original and original["content"] is None:
            draft.caveats["not_kept"] = NOT_KEPT
            continue
        draft.calls.append(_run("rm", "-rf", "--", path))
        if original and original["kind"] == "link":
            target = base64.b64decode(original["content"]).decode(errors="replace")
            draft.calls += [*_make_folder(path), _run("ln", "-s", "--", target, path)]
        elif original:
            draft.calls += _write(path, base64.b64decode(original["content"]))
            if original["mode"] != 0o644:
                draft.calls.append(_run("chmod", f"{original['mode']:o}", "--", path))
    return draft


def _write(path: str, content: bytes) -> list[Call]:
    try:
        documents.decode(content, path)
    except FileError:
        pieces = range(0, len(content), PIECE)
        return _make_folder(path) + [_decode(path, content[at : at + PIECE], first=at == 0) for at in pieces]
    return [Call("create", {"path": path, "file_text": content.decode()}, f"Saved {path}.")]


def _decode(path: str, piece: bytes, *, first: bool) -> Call:
    redirection = (">" if first else ">>") + shlex.quote(path)
    text = base64.encodebytes(piece).decode()
    return Call("bash", {"command": f"base64 -d {redirection} <<'END-OF-FILE'\n{text}END-OF-FILE"}, "")


def _make_folder(path: str) -> list[Call]:
    folder = posixpath.dirname(path)
    return [_run("mkdir", "-p", "--", folder)] if folder else []


def _run(*words: str) -> Call:
    return Call("bash", {"command": shlex.join(words)}, "")
