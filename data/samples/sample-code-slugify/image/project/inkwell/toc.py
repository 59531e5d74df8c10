from html import escape

from .blocks import parse
from .slugs import slugify


def table_of_contents(source, levels=(2, 3)):
    """A list of links to the page's headings of the given levels."""
    items = [
        f'<li class="level-{block.level}"><a href="#{slugify(block.text)}">{escape(block.text)}</a></li>'
        for block in parse(source)
        if block.kind == "heading" and block.level in levels
    ]
    return "\n".join(['<ul class="toc">', *items, "</ul>"])
