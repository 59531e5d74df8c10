import re


def slugify(text):
    """The form of a heading that is used in a link."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")
