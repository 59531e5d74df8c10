"""The text in a file that somebody saved."""

import codecs
import re
from collections.abc import Sequence

import chardet

UNICODE = ("utf-8", "utf-8-sig", "utf-16")
USUAL = (*UNICODE, "gb18030", "cp1252")  # Excel's plain CSV is in the code page of its Windows
NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def decode(content: bytes, among: Sequence[str] = USUAL) -> tuple[str, str]:
    """The text, and Python's name for its encoding. Raises UnicodeError if it is not text.

    A byte that does not fit becomes a lone surrogate, so that the caller can say where it is.
    """
    # Not charset-normalizer, which reads some valid UTF-8 as GB 18030.
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=among, no_match_encoding="utf-8"
    )["encoding"]
    if found is None:
        raise UnicodeError("not text")
    return content.decode(found, "surrogateescape"), codecs.lookup(found).name


def as_text(text: str) -> str:
    """With U+FFFD for each NUL, which no browser shows, and each half of a pair, which no file holds."""
    return text if text.isascii() and "\0" not in text else NOT_TEXT.sub("\ufffd", text)
