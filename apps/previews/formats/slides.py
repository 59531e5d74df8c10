"""PowerPoint decks: what each slide says, in reading order rather than in its layout."""

import io
from html import escape
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture

from apps.previews.formats import images, markup, package
from apps.previews.formats.draft import Draft


def read(draft: Draft, content: bytes) -> None:
    package.unpack(content)
    sections = []
    for number, slide in enumerate(Presentation(io.BytesIO(content)).slides, 1):
        hidden = " (hidden)" if slide.element.get("show") in ("0", "false") else ""
        sections.append((f"Slide {number}{hidden}", _slide(slide)))
    markup.add_view(draft, "Slides", sections)


def _slide(slide: Any) -> str:
    html = _shapes(slide.shapes, slide.shapes.title)
    for relation in slide.part.rels.values():
        kind = relation.reltype.rpartition("/")[2]
        if kind == "diagramData":
            html += f"<h4>Diagram</h4>{package.paragraphs(package.parse(relation.target_part.blob))}"
        elif kind == "comments":
            comments = package.parse(relation.target_part.blob)
            texts = [each.text or "" for each in comments.iter("{*}text")] + package.lines(comments)
            html += "".join(f"<aside><h4>Comment</h4><p>{escape(text)}</p></aside>" for text in texts)
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes is not None and notes.text.strip():
        html += f"<aside><h4>Notes</h4>{_text(notes)}</aside>"
    return html


def _shapes(shapes: Any, title: Any = None) -> str:
    ordered = sorted(shapes, key=lambda shape: (shape != title, shape.top or 0, shape.left or 0))
    return "".join(
        f"<h2>{_broken(shape.text)}</h2>" if shape == title else _shape(shape) for shape in ordered
    )


def _shape(shape: Any) -> str:
    if isinstance(shape, GroupShape):
        return _shapes(shape.shapes)
    if isinstance(shape, Picture):
        description = shape.element.find(".//{*}cNvPr").get("descr") or shape.name
        return images.tag(shape.image.blob if shape.element.blip_rId else b"", description)
    if getattr(shape, "has_table", False):
        return _table(shape.table)
    if getattr(shape, "has_chart", False):
        return package.chart(package.parse(shape.chart.part.blob))
    return _text(shape.text_frame) if shape.has_text_frame else ""


def _broken(text: str) -> str:
    return escape(text).replace("\v", "<br>").replace("\n", "<br>")


def _text(frame: Any) -> str:
    return "".join(
        "<ul>" * each.level + f"<{tag}>{_broken(each.text)}</{tag}>" + "</ul>" * each.level
        for each in frame.paragraphs
        if each.text.strip() and (tag := "li" if each.level else "p")
    )


def _table(table: Any) -> str:
    def draw(cell: Any) -> str:
        span = f' rowspan="{cell.span_height}" colspan="{cell.span_width}"' if cell.is_merge_origin else ""
        return "" if cell.is_spanned else f"<td{span}>{_broken(cell.text)}</td>"

    return "<table>" + "".join(f"<tr>{''.join(map(draw, row.cells))}</tr>" for row in table.rows) + "</table>"
