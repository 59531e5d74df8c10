from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.tasks.markdown import render


class Page(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(render(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "text",
    [
        "Vec<T> and Map<K, V>",
        "<T>",
        "<script>alert(1)</script>",
        "<!-- a comment -->",
        "a lone <details> tag",
        '<img src="http://a.invalid/x.png">',
        "edit setup.py",
        "[ERROR]: timeout",
        "rename __init__.py and pkg/__main__.py",
    ],
)
def test_what_is_not_markdown_stays_as_it_was_written(text):
    page = Page(text)
    assert (page.text.strip(), page.tags) == (text, {"p"})


def test_tables_code_and_folded_parts_are_rendered():
    page = Page("<details>\n<summary>Log</summary>\n\n```py\n<b>\n```\n\n</details>\n\n|a|\n|-|\n|1|")
    assert {"details", "summary", "pre", "table"} <= page.tags
    assert "<b>" in page.text


def test_an_image_becomes_a_link():
    page = Page("![the plot](https://a.invalid/x.png)")
    assert (page.text.strip(), page.tags) == ("[Image: the plot]", {"p", "a"})


PIECES = ["<", ">", "script", "img src=x", " onerror=y", "[a](", "![a](", "javascript:x", "/tasks/", ")", '"']
PIECES += ["<details>", "</details>", "<details ", "`", "\n\n", "https://a.invalid", "<a href=", "&#106;"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_nothing_runs_loads_or_links_into_the_console(text):
    page = Page(text)
    assert not page.tags & {"script", "img"}
    assert {name for name, _ in page.attributes} <= {"href", "title", "rel", "target", "open"}
    assert all(value.startswith("https:") for name, value in page.attributes if name == "href")
