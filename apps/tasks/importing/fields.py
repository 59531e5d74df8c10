"""The rules for single fields of a row. No message quotes the value, which may be hidden material."""

import base64
import json
import re
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,199}")
MAX_BRIEF_CHARACTERS = 1_000_000


def _task_id(text: str) -> str:
    if not ID.fullmatch(text):
        raise ValueError(
            "must be 1 to 200 letters, digits, dots, hyphens or underscores, and start with a letter or digit"
        )
    return text


def _filled(text: str) -> str:
    if not text or text.isspace():
        raise ValueError("is empty")
    return text


def _folder(text: str) -> str:
    if not text.startswith("/") or ".." in text.split("/") or not text.isprintable():
        raise ValueError("must be an absolute path without ..")
    return text


def _relative(text: str) -> str:
    path = PurePosixPath(text)
    if path.is_absolute() or not path.parts or ".." in path.parts or not text.isprintable():
        raise ValueError("has a path that is empty, absolute or goes through ..")
    return str(path)


def _test_files(value: Any) -> dict[str, str]:
    try:
        files = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        raise ValueError("is not valid JSON") from None
    if not isinstance(files, dict) or not all(isinstance(content, str) for content in files.values()):
        raise ValueError("must map each path to base64 text")
    checked = {_relative(path): "".join(content.split()) for path, content in sorted(files.items())}
    folders = {str(parent) for path in checked for parent in PurePosixPath(path).parents}
    if len(checked) < len(files) or folders & checked.keys():
        raise ValueError("uses one path twice")
    if "test.sh" not in checked:
        raise ValueError("has no test.sh")
    try:
        for content in checked.values():
            base64.b64decode(content, validate=True)
    except ValueError:
        raise ValueError("has a file that is not valid base64") from None
    return checked


TaskId = Annotated[str, AfterValidator(_task_id)]
# A length limit also makes pydantic refuse half of a surrogate pair, which no file or database can hold.
Text = Annotated[str, Field(max_length=2**26), AfterValidator(_filled)]
Brief = Annotated[str, Field(max_length=MAX_BRIEF_CHARACTERS), AfterValidator(_filled)]
Label = Annotated[str, Field(max_length=100)]
Folder = Annotated[str, Field(max_length=1000), AfterValidator(_folder)]
RelativePath = Annotated[str, Field(max_length=1000), AfterValidator(_relative)]
TestFiles = Annotated[dict[str, str], BeforeValidator(_test_files)]
Seconds = Annotated[float, Field(gt=0, le=7 * 24 * 3600)]
Cpus = Annotated[float, Field(ge=0.01, le=1024)]
Megabytes = Annotated[int, Field(ge=6, le=2**24)]  # the engine's least memory is 6 MB
