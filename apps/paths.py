"""Names of files that a sandbox or a dataset chose, on their way to some other file system."""

import re

from django.utils.http import content_disposition_header


def attachment(path: str) -> dict[str, str]:
    """The header that saves a download under the path's last part, as a plain name on any system."""
    name = "".join(filter(str.isprintable, path.rstrip("/").rpartition("/")[2]))
    name = re.sub(r"[\\:]", "_", name) if name.strip(". ") else "download"
    return {"Content-Disposition": content_disposition_header(True, name) or "attachment"}


def stays_inside(name: str) -> bool:
    """Whether the name is of something within whatever folder it is put under."""
    return "\0" not in name and {"", ".", ".."}.isdisjoint(name.split("/"))
