"""The manual's links lead somewhere, and its lists agree with the source."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from django.core.management import get_commands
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


@cache
def anchors(page: Path) -> set[str]:
    blocks = MarkdownIt().parse(page.read_text("utf-8"))
    headings = [blocks[at + 1].content for at, block in enumerate(blocks) if block.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link: str, page: Path) -> bool:
    address = urlsplit(link)
    target = page.parent / address.path if address.path else page
    return target.exists() and (not address.fragment or address.fragment in anchors(target.resolve()))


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


def test_every_source_path_that_a_page_names_exists() -> None:
    pattern = r"`((?:apps|deploy|frontend|mimo_site|scripts|templates|tests)/[\w./-]*)`"
    named = {path for page in PAGES for path in re.findall(pattern, page.read_text("utf-8"))}
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []


def first_cells(text: str) -> str:
    return " ".join(re.findall(r"^\| (`.*?) \|", text, re.M))


def test_the_page_of_settings_has_exactly_the_settings_and_commands_that_exist() -> None:
    settings, commands = (ROOT / "docs/settings.md").read_text("utf-8").split("\n## Commands\n")
    read = re.findall(r'env\.\w+\(\s*"(\w+)"', (ROOT / "mimo_site/settings.py").read_text("utf-8"))
    judge = [f"{prefix}_{name}" for prefix in ("OPENAI", "CHAT") for name in ("API_KEY", "BASE_URL")]
    assert set(re.findall(r"`(\w+)`", first_cells(settings))) == {*read, *judge, "DOCKER_HOST"}
    ours = {name for name, app in get_commands().items() if app.startswith(("apps.", "mimo_site"))}
    assert set(re.findall(r"`(\w+)", first_cells(commands))) == ours


def test_the_steps_for_a_new_family_name_every_table_that_is_keyed_by_family() -> None:
    steps = (ROOT / "docs/architecture.md").read_text("utf-8").partition("## Adding a task family")[2]
    tables = [
        (name, path.relative_to(ROOT))
        for path in (ROOT / "apps").rglob("*.py")
        for name in re.findall(r"^(\w+).* = \{\s*Family\.\w+:", path.read_text("utf-8"), re.M)
    ]
    assert tables
    assert [
        (name, path) for name, path in tables if f"`{name}`" not in steps or f"`{path}`" not in steps
    ] == []
