"""Word documents: the body with its notes and comments, and the parts that mammoth leaves out."""

import io
import zipfile
from html import escape
from typing import Any

import mammoth

from apps.previews.formats import images, markup, package
from apps.previews.formats.draft import Draft
from apps.previews.formats.numbering import W, written_out

_STYLES = """
comment-reference => sup
u => u
highlight => mark
p[style-name='Title'] => h1:fresh
p[style-name='Subtitle'] => h3:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='Quote'] => blockquote:fresh
"""


def read(draft: Draft, content: bytes) -> None:
    archive = package.unpack(content)
    body = mammoth.convert_to_html(
        io.BytesIO(written_out(archive, content)),
        style_map=_STYLES,
        include_embedded_style_map=False,
        convert_image=mammoth.images.img_element(_picture),
        transform_document=_name_authors,
    )
    changes = _tracked_changes(archive)
    if changes:
        draft.notes.append(
            "This document has tracked changes. It is shown with them accepted; a list is at the end."
        )
    sections = [
        ("Header", _margins(archive, "header")),
        ("", body.value),
        ("Charts and diagrams", package.charts_and_diagrams(archive)),
        ("Tracked changes", markup.table([["Change", "By", "Text"], *changes]) if changes else ""),
        ("Footer", _margins(archive, "footer")),
    ]
    markup.add_view(draft, "Document", [(label, html) for label, html in sections if html])


def _picture(image: Any) -> dict[str, str]:
    with image.open() as stream:
        return images.embedded(stream.read())


def _name_authors(document: Any) -> Any:
    """mammoth labels a comment with initials alone, and who said a thing can decide whether it counts."""
    for comment in document.comments:
        comment.author_initials = f"{comment.author_name or comment.author_initials or ''} ".lstrip()
    return document


def _margins(archive: zipfile.ZipFile, kind: str) -> str:
    lines = []
    for part in package.parts(archive, rf"word/{kind}\d*\.xml"):
        lines += package.lines(part)
        lines += [
            f"Watermark: {mark.get('string')}" for mark in part.iter("{*}textpath") if mark.get("string")
        ]
    return "".join(f"<p>{escape(line)}</p>" for line in dict.fromkeys(lines))


def _tracked_changes(archive: zipfile.ZipFile) -> list[list[str]]:
    return [
        ["Inserted" if change.tag == f"{W}ins" else "Deleted", change.get(f"{W}author", ""), text]
        for part in package.parts(archive, r"word/document\d*\.xml")
        for change in part.iter(f"{W}ins", f"{W}del")
        if (text := "".join(change.itertext(f"{W}t", f"{W}delText", with_tail=False)))
    ]
