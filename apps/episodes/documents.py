"""A file's bytes as text that can be edited and saved without disturbing anything else in it."""

from dataclasses import dataclass

from apps.sandboxes import files
from apps.sandboxes.box import MIB, Box
from apps.sandboxes.files import FileError

EDIT_LIMIT = 2 * MIB


@dataclass(frozen=True)
class Document:
    content: bytes
    text: str  # with LF ends if `crlf`; otherwise exactly the content, any CR and byte-order mark included
    crlf: bool  # every line ends in CRLF

    @property
    def digest(self) -> str:
        return files.digest(self.content)


def load(box: Box, path: str) -> Document:
    return decode(files.read(box, path, EDIT_LIMIT), path)


def decode(content: bytes, path: str) -> Document:
    try:
        text = content.decode()
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise FileError(f"{path} is not UTF-8 text.", "not_text")
    crlf = 0 < text.count("\r\n") == text.count("\n") == text.count("\r")
    return Document(content, text.replace("\r\n", "\n") if crlf else text, crlf)


def encode(text: str, crlf: bool) -> bytes:
    try:
        content = (text.replace("\r\n", "\n").replace("\n", "\r\n") if crlf else text).encode()
    except UnicodeEncodeError as error:
        raise FileError("The text holds half of a character, which UTF-8 cannot store.") from error
    if len(content) > EDIT_LIMIT:
        raise FileError(f"Text can be at most {EDIT_LIMIT // MIB} MB. Upload a larger file.", "too_large")
    return content
