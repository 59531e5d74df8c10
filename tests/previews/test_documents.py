import base64
import io
import re

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from apps.previews import search
from apps.previews.reading import read
from tests.previews import documents
from tests.previews.documents import part, places


def decoded(address):
    return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))


def test_a_word_document_shows_what_hides_round_its_body():
    preview = read("memo.docx", documents.memo())
    html = part(preview, "html-0")["html"]
    assert "<strong>thirty</strong>" in html and "<table>" in html and 'src="data:image/png' in html
    assert "Comment [Legal 1]" in html
    assert places(preview, "not approved") == ["Header"] and places(preview, "version 2") == ["Footer"]
    assert places(preview, "no interest") == ["Tracked changes"]
    for query in ("due in thirty", "North 9,000", "forty-five", "public bodies", "按日计息"):
        assert places(preview, query) == ["Payment terms"]


def test_clauses_keep_the_numbers_that_word_gives_them():
    document = docx.Document()
    forms = [
        ("chineseCounting", "第%1条", 11, ""),
        ("decimal", "%1.%2", 1, "<w:isLgl/>"),
        ("lowerRoman", "(%3)", 4, ""),
    ]
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>{more}'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for at, (form, text, start, more) in enumerate(forms)
    )
    lists = (
        f'<w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>'
        '<w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>'
        '<w:num w:numId="91"><w:abstractNumId w:val="90"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num></w:numbering>'
    )
    for number, depth in [(90, 0), (90, 1), (90, 2), (90, 1), (90, 0), (90, 1), (91, 0)]:
        settings = document.add_paragraph("x")._p.get_or_add_pPr().get_or_add_numPr()
        settings.get_or_add_ilvl().val, settings.get_or_add_numId().val = depth, number
    for style in ("List Number", "List Bullet", "List Number"):
        document.add_paragraph("y", style)
    change = {"word/numbering.xml": lambda xml: xml.replace(b"</w:numbering>", lists.encode())}
    preview = read("terms.docx", documents.repacked(documents.saved(document), change))
    assert preview.parts["passages"].decode().splitlines() == [
        *("第十一条 x", "11.1 x", "(iv) x", "11.2 x", "第十二条 x", "12.1 x", "第一条 x"),
        *("1. y", "y", "2. y"),
    ]
    assert "<ol" not in part(preview, "html-0")["html"]


def test_a_deck_shows_groups_tables_pictures_charts_and_notes():
    preview = read("deck.pptx", documents.deck())
    assert 'src="data:image/png' in part(preview, "html-0")["html"]
    for query in ("Quarterly", "grouped remark", "backlog"):
        assert places(preview, query) == ["Slide 1"]
    for query in ("West 47%", "unaudited"):
        assert places(preview, query) == ["Slide 2 (hidden)"]


def test_a_pdf_is_searched_across_line_ends_and_drawn_a_page_at_a_time():
    preview = read("contract.pdf", documents.contract())
    assert places(preview, "is two percent") == places(preview, "违约金") == ["Page 8"]
    assert places(preview, "unsigned") == ["Page 1"]
    assert preview.parts["unsearched"].startswith(b"No text on 1 of its 8 pages")
    page = part(preview, "page-0")
    assert decoded(page["image"]).convert("L").getextrema()[0] < 100
    text, left, _, top, _ = page["runs"][0]
    assert text == "Supply contract" and (left, top) == pytest.approx((72 / 612, 62 / 792), abs=0.01)


def test_html_keeps_its_words_and_nothing_that_runs_or_loads():
    preview = read("policy.html", documents.HOSTILE_HTML.encode())
    html = part(preview, "html-0")["html"]
    assert not re.search(r'loaded|ran=|fixed|data-action|<form|<svg|id="document-query"', html)
    assert "text-align:right" in html and "[Image not shown: Logo]" in html
    assert places(preview, "450 a night") == ["Travel policy"]


def test_control_characters_do_not_cost_a_page_its_preview():
    preview = read("old.html", b'<h1>Rates</h1><p>page\x0cbreak&#1;<img alt="a&#2;b"></p>')
    assert places(preview, "page break [image not shown: a b]") == ["Rates"]


def test_markdown_text_and_pictures_have_previews():
    assert "<strong>b</strong>" in part(read("a.md", b"a **b**"), "html-0")["html"]
    log = read("run.log", "".join(f"行 {number}\r\n" for number in range(1, 1502)).encode())
    assert part(log, "lines-1")["lines"][0] == [1001, "行 1001"]
    assert places(log, "行 1500") == ["Line 1500"]
    assert part(read("empty.xlsx", b"")) == {"views": [], "notes": ["This file is empty."]}
    for kind in ("PNG", "TIFF"):
        (source,) = part(read(f"scan.{kind}", documents.picture(kind)))["views"][0]["sources"]
        assert source.startswith("data:image/png") and decoded(source).size == (120, 40)


@given(st.lists(st.text("ab .*(\\[é", max_size=8), max_size=6), st.text("ab .*(\\[é", min_size=1, max_size=3))
def test_a_search_finds_exactly_the_passages_that_hold_the_phrase(lines, query):
    lines, phrase = [search.flatten(line) for line in lines], search.flatten(query)
    parts = {
        "passages": "".join(line + "\n" for line in lines).encode(),
        "places": b"\n".join(b"%d" % at for at in range(len(lines))),
    }
    found = search.find(parts, query.upper(), 3)
    expected = [at for at, line in enumerate(lines) if phrase and phrase in line]
    assert (found.count, [match["place"] for match in found.matches]) == (len(expected), expected[:3])
