"""Untrusted Markdown as HTML that runs nothing and loads nothing. Raw HTML in it stays visible."""

import html
import re
from collections.abc import Sequence
from typing import Any

import nh3
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

MAX_CHARACTERS = 200_000  # longer text is shown as it is

# Tags that issues use for layout. Any other, such as the <T> of a generic type, is shown as text.
_LAYOUT = re.compile(r"&lt;(/?(?:details|summary|kbd|sub|sup)|details open|br ?/?)&gt;", re.IGNORECASE)
_CLEANER = nh3.Cleaner(
    tags={
        *("p", "br", "hr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "code", "ul", "ol", "li"),
        *("a", "em", "strong", "s", "table", "thead", "tbody", "tr", "th", "td"),
        *("details", "summary", "kbd", "sub", "sup"),
    },
    attributes={"a": {"href", "title"}, "ol": {"start"}},
    set_tag_attribute_values={
        "a": {"target": "_blank"},
        "details": {"open": ""},
        **{name: {"tabindex": "0"} for name in ("pre", "table")},  # wide ones scroll, by the keyboard too
    },
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
    link_rel="noopener noreferrer nofollow",
)


def _inline_html(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """A layout tag counts only if the text also closes it: a lone <details> is being talked about."""
    escaped = html.escape(tokens[index].content)
    if tag := _LAYOUT.fullmatch(escaped):
        name = tag[1].lower().strip("/ ").removesuffix(" open")
        if name == "br" or name in rest[-1]["paired"]:
            return tokens[index].content
    return escaped


def _image(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    image = tokens[index]
    label = f"Image: {image.content}" if image.content else "Image"
    return format_html('<a href="{}">[{}]</a>', image.attrGet("src"), label)


def _strong(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """Nobody who writes __init__.py means a bold "init"."""
    return "__" if tokens[index].markup == "__" else str(renderer.renderToken(tokens, index, *rest))


def _definition(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """A log line such as "[ERROR]: timeout" is also a link definition, which Markdown does not show."""
    start, end = tokens[index].map or (0, 0)
    return format_html("<p>{}</p>", " ".join(rest[-1]["lines"][start:end]))


# HTML blocks are off, as one would switch off the Markdown inside it. Issues rely on line breaks.
_PARSER = MarkdownIt("gfm-like", {"breaks": True, "inline_definitions": True}).disable("html_block")
_PARSER.add_render_rule("html_inline", _inline_html)
_PARSER.add_render_rule("image", _image)
_PARSER.add_render_rule("strong_open", _strong)
_PARSER.add_render_rule("strong_close", _strong)
_PARSER.add_render_rule("definition", _definition)
if _PARSER.linkify:
    _PARSER.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # setup.py is not a web site


def render(text: str) -> SafeString:
    if len(text) > MAX_CHARACTERS:
        return format_html('<pre tabindex="0">{}</pre>', text)
    lower = text.lower()
    names = ("details", "summary", "kbd", "sub", "sup")
    paired = {name for name in names if lower.count(f"</{name}>") == len(re.findall(f"<{name}[ >]", lower))}
    return mark_safe(
        _CLEANER.clean(_PARSER.render(text, {"paired": paired, "lines": re.split(r"\r\n?|\n", text)}))
    )
