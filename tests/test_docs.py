"""The manual's links lead somewhere, and so do the paths by which the source names its pages."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE_FOLDERS = [
    "apps",
    "benchmarks",
    "data",
    "deploy",
    "frontend",
    "mimo_site",
    "scripts",
    "templates",
    "tests",
]


def links(page: Path) -> list[str]:
    spans = [span for block in MarkdownIt().parse(page.read_text("utf-8")) for span in block.children or []]
    return [str(target) for span in spans if (target := span.attrGet("href") or span.attrGet("src"))]


def anchors(page: Path) -> set[str]:
    blocks = MarkdownIt().parse(page.read_text("utf-8"))
    headings = [blocks[at + 1].content for at, block in enumerate(blocks) if block.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link: str, page: Path) -> bool:
    address = urlsplit(link)
    target = page.parent / address.path if address.path else page
    return target.exists() and (not address.fragment or address.fragment in anchors(target))


def test_every_relative_link_and_anchor_resolves() -> None:
    relative = [(link, page) for page in PAGES for link in links(page) if not urlsplit(link).scheme]
    assert relative
    assert [f"{page.name}: {link}" for link, page in relative if not resolves(link, page)] == []


def test_every_page_that_the_source_names_exists() -> None:
    files = [*ROOT.iterdir(), *(path for name in SOURCE_FOLDERS for path in (ROOT / name).rglob("*"))]
    named = [
        (link.decode(), path)
        for path in files
        if path.is_file() and path.suffix != ".pyc"
        for link in re.findall(rb"(?<![\w/])docs/[\w/-]+\.md(?:#[\w-]+)?", path.read_bytes())
    ]
    assert named
    assert [f"{path}: {link}" for link, path in named if not resolves(link, ROOT / "README.md")] == []
