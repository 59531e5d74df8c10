"""PDF. Each job is a process with one thread, which pdfium needs."""

import ctypes
from html import escape
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from apps.previews import limits
from apps.previews.formats import images, markup
from apps.previews.formats.draft import Draft, encoded

_WIDTH, _GREATEST_HEIGHT = 1600, 6000  # pixels
_MOST_RUNS = 5000


def _open(content: bytes) -> Any:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise limits.NoPreview("This file is protected by a password.") from None
        raise
    limits.at_most(len(document), limits.PDF_PAGES, "pages")
    document.init_forms()
    return document


def read(draft: Draft, content: bytes) -> None:
    sizes, sections, blank, annotated = [], [], 0, False
    for at, page in enumerate(_open(content)):
        sizes.append(page.get_size())
        # pdfium marks a hyphen at the end of a line with one of these.
        text = page.get_textpage().get_text_bounded().replace("\x02", "-").replace("\ufffe", "-")
        remarks = _remarks(page)
        page.close()
        label = f"Page {at + 1}"
        draft.passage(" ".join([text, *remarks]), label, page=at)
        asides = "".join(f"<aside>{escape(remark)}</aside>" for remark in remarks)
        sections.append((label, f"<pre>{escape(text)}</pre>{asides}"))
        blank += not text.strip()
        annotated |= bool(remarks)
    draft.view("pages", "Pages", sizes=sizes)
    markup.add_view(draft, "Text", sections, searched=False)
    if annotated:
        draft.notes.append("This file has comments or filled-in fields. Text lists them under each page.")
    if blank:
        draft.unsearched = f"No text on {blank} of its {len(sizes)} pages, which may be scans."


def _remarks(page: Any) -> list[str]:
    """Comments and the values of form fields, which are not part of a page's text."""
    found = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        name, text, value = (_entry(annotation, key) for key in (b"T", b"Contents", b"V"))
        if (text or value) and raw.FPDFAnnot_GetSubtype(annotation) != raw.FPDF_ANNOT_POPUP:
            found.append(f"{name or 'Comment'}: {value or text}")
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _entry(annotation: Any, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    raw.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", errors="replace")


def render(content: bytes, index: int) -> bytes:
    """A page's picture, and its runs of text with their boxes as fractions of the page."""
    document = _open(content)
    if index >= len(document):
        raise limits.NoPreview("This file has no such page.")
    page = document[index]
    width, height = page.get_size()
    bitmap = page.render(scale=min(_WIDTH / width, _GREATEST_HEIGHT / height))
    position, text = bitmap.get_posconv(page), page.get_textpage()
    runs = []
    for at in range(min(text.count_rects(), _MOST_RUNS)):
        box = text.get_rect(at)
        (x1, y1), (x2, y2) = position.to_bitmap(*box[:2]), position.to_bitmap(*box[2:])
        across = [round(each / bitmap.width, 4) for each in (min(x1, x2), abs(x2 - x1))]
        down = [round(each / bitmap.height, 4) for each in (min(y1, y2), abs(y2 - y1))]
        runs.append([text.get_text_bounded(*box).replace("\x02", "-"), *across, *down])
    return encoded({"image": images.packed(bitmap.to_pil()), "runs": runs})
