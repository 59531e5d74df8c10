"""Untrusted HTML as a view that runs nothing and loads nothing, with its passages numbered."""

import re
from collections import defaultdict
from collections.abc import Sequence
from html import escape
from typing import Any

import lxml.html
import nh3
from lxml import etree

from apps.previews.formats.draft import Draft

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("div", "p", "li", "dt", "dd", "pre", "blockquote", "tr", "caption", "figcaption", "summary"),
    *("section", "article", "header", "footer", "aside", "details", "figure"),
}
_OTHERS = {
    *("a", "b", "strong", "i", "em", "u", "s", "del", "ins", "mark", "small", "sub", "sup", "span", "code"),
    *("kbd", "br", "hr", "img", "ul", "ol", "dl", "table", "thead", "tbody", "tfoot", "th", "td"),
}
_EMBEDDED_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml)[;,]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # lxml refuses these
ID_PREFIX = "document:"  # so that a document's ids cannot stand in for the page's


def _attribute(tag: str, name: str, value: str) -> str | None:
    if name == "src":
        return value if _EMBEDDED_IMAGE.match(value) else None
    if name == "href":
        return value if value.lower().startswith(("#", "http://", "https://", "mailto:")) else None
    return ID_PREFIX + value.removeprefix(ID_PREFIX) if name == "id" else value


def _cleaner(*own_attributes: str) -> nh3.Cleaner:
    spans = {"colspan", "rowspan"}
    return nh3.Cleaner(
        tags=_BLOCKS | _OTHERS,
        clean_content_tags={"script", "style", "title"},
        attributes={
            "*": {"id", "lang", "title", "style", *own_attributes},
            **{"a": {"href"}, "img": {"src", "alt"}, "ol": {"start", "type"}, "td": spans, "th": spans},
        },
        attribute_filter=_attribute,
        filter_style_properties={"text-align", "font-weight", "font-style", "text-decoration"},
        set_tag_attribute_values={"a": {"target": "_blank"}, "details": {"open": ""}},
        url_schemes={"http", "https", "mailto", "data"},
        link_rel="noopener noreferrer nofollow",
    )


_FIRST, _LAST = _cleaner(), _cleaner("data-passage", "data-label")


def table(rows: Sequence[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return "<table>" + "".join(row(cells, "td" if at else "th") for at, cells in enumerate(rows)) + "</table>"


def add_view(draft: Draft, label: str, sections: Sequence[tuple[str, str]], *, searched: bool = True) -> None:
    """Each section is a label and HTML. In one without a label, a place is named after its heading."""
    shown, count = [], 0
    for name, html in sections:
        page = f"<html><body><section>{_NOT_XML.sub(' ', _FIRST.clean(html))}</section></body></html>"
        root = lxml.html.document_fromstring(page, lxml.html.HTMLParser(huge_tree=True)).body[0]
        if name:
            root.set("data-label", name)
        for image in root.xpath(".//img[not(@src)]"):
            image.tag, image.text = "em", f"[Image not shown: {image.get('alt') or 'no description'}]"
        heading = ""
        for block, text in _passages(root) if searched else []:
            heading = " ".join(text.split())[:40] if block.tag in _HEADINGS else heading
            block.set("data-passage", str(count))
            draft.passage(text, name or heading, passage=count)
            count += 1
        # The sanitiser has the last word, as lxml and a browser need not parse alike.
        shown.append(_LAST.clean(lxml.html.tostring(root, encoding="unicode")))
    part = f"html-{len(draft.views)}"
    draft.part(part, {"html": "".join(shown)})
    draft.view("html", label, part=part)


def _passages(root: Any) -> list[tuple[Any, str]]:
    """Text belongs to the block nearest round it. A table's row is one passage."""
    texts: defaultdict[Any, list[str]] = defaultdict(list)
    blocks = [root]
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            if element.tag in _BLOCKS and (blocks[-1].tag != "tr" or element.tag == "tr"):
                blocks.append(element)
            text = element.text
        else:
            if element is blocks[-1]:
                blocks.pop()
            text = element.tail
        if element.tag in _BLOCKS or element.tag in ("br", "td", "th"):
            text = " " + (text or "")
        if text and (text.strip() or blocks[-1] in texts):
            texts[blocks[-1]].append(text)
    return [(block, "".join(pieces)) for block, pieces in texts.items()]
