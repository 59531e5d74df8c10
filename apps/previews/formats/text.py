"""Text, and the formats that are text underneath: Markdown, HTML and SVG."""

import io
import re

from apps import decoding
from apps.previews import limits
from apps.previews.formats import images, markup
from apps.previews.formats.draft import Draft
from apps.tasks import markdown

_ENCODINGS = {"utf-16": "UTF-16", "gb18030": "GB 18030", "cp1252": "Windows-1252"}
_PAGE_LINES = 1000
_PAGE_CHARACTERS = 200_000


def decode(draft: Draft, content: bytes) -> str:
    try:
        text, encoding = decoding.decode(content)
    except UnicodeError:
        raise limits.NoPreview("This file holds bytes that are not text, and so has no preview.") from None
    if not content.isascii() and (name := _ENCODINGS.get(encoding)):
        draft.notes.append(f"Not UTF-8: read as {name}.")
    return decoding.NOT_TEXT.sub("\ufffd", text)


def add_lines(draft: Draft, label: str, text: str, *, searched: bool) -> None:
    pages: list[list[tuple[int, str]]] = [[]]
    size = 0
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        limits.at_most(number, limits.LINES, "lines")
        for start in range(0, len(line), _PAGE_CHARACTERS):
            piece = line[start : start + _PAGE_CHARACTERS].removesuffix("\n")
            if len(pages[-1]) == _PAGE_LINES or size + len(piece) > _PAGE_CHARACTERS:
                pages.append([])
                size = 0
            pages[-1].append((number, piece))
            size += len(piece)
            if searched:
                draft.passage(piece, f"Line {number}", page=len(pages) - 1, line=number)
    for at, page in enumerate(pages):
        draft.part(f"lines-{at}", {"lines": page})
    draft.view("lines", label, pages=[(page[0][0], page[-1][0]) if page else (0, 0) for page in pages])


def read(draft: Draft, content: bytes) -> None:
    add_lines(draft, "Text", decode(draft, content), searched=True)


def read_markdown(draft: Draft, content: bytes) -> None:
    text = decode(draft, content)
    short = len(text) <= markdown.MAX_CHARACTERS
    if short:
        markup.add_view(draft, "Preview", [("", markdown.render(text))])
    add_lines(draft, "Source", text, searched=not short)


def read_html(draft: Draft, content: bytes) -> None:
    text = decode(draft, content)
    markup.add_view(draft, "Preview", [("", text)])
    if re.search(r"<script\b", text, re.IGNORECASE):
        draft.notes.append("This page has scripts, which are not run. Their data is in Source.")
        draft.unsearched = "This page's scripts were left out."
    add_lines(draft, "Source", text, searched=False)


def read_svg(draft: Draft, content: bytes) -> None:
    # As the source of an <img>, an SVG can neither run scripts nor load anything.
    draft.view("image", "Picture", sources=[images.address(content, "svg+xml")], size="")
    add_lines(draft, "Source", decode(draft, content), searched=True)
