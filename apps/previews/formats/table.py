"""Which reader takes which file."""

from apps.previews.formats import delimited, images, pdf, slides, text, word, workbook
from apps.previews.formats.draft import Draft
from apps.previews.frames import Parts
from apps.previews.limits import NoPreview

READERS = {
    **dict.fromkeys([".xlsx", ".xlsm", ".xltx"], workbook.read),
    **dict.fromkeys([".docx", ".docm", ".dotx"], word.read),
    **dict.fromkeys([".pptx", ".pptm"], slides.read),
    **dict.fromkeys([".csv", ".tsv"], delimited.read),
    **dict.fromkeys([".html", ".htm", ".xhtml"], text.read_html),
    **dict.fromkeys([".md", ".markdown"], text.read_markdown),
    **dict.fromkeys([".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff"], images.read),
    ".svg": text.read_svg,
    ".pdf": pdf.read,
}


def read(suffix: str, content: bytes) -> Parts:
    if content.startswith(b"version https://git-lfs"):
        raise NoPreview("This file is a Git LFS pointer: the document itself was never downloaded.")
    draft = Draft()
    if content:
        READERS.get(suffix, text.read)(draft, content)
    else:
        draft.notes.append("This file is empty.")
    return draft.finish()
