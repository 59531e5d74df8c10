from html import escape

from .blocks import parse
from .slugs import slugify


def render(source):
    """The page as HTML, one block to a line."""
    return "\n".join(_html(block) for block in parse(source))


def _html(block):
    text = escape(block.text)
    if block.kind == "heading":
        return f'<h{block.level} id="{slugify(block.text)}">{text}</h{block.level}>'
    if block.kind == "code":
        return f"<pre><code>{text}</code></pre>"
    return f"<p>{text}</p>"
