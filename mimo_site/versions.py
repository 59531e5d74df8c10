"""Which code a process runs. Two commits can share a release's number, so a digest of the source follows."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

SOURCE = (".py", ".sh")
ASSETS = ("data", "static", "templates")  # which only a wheel has inside the package


@cache
def running() -> str:
    """Ask at the start, as an upgrade changes the files under a process that goes on with the old code."""
    return f"{version('mimo-console')}+{source_digest(Path(__file__).parents[1])}"


def source_digest(root: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted([*(root / "apps").rglob("*"), *(root / "mimo_site").rglob("*")]):
        name = path.relative_to(root)
        if path.suffix in SOURCE and name.parts[1] not in ASSETS and path.is_file():
            digest.update(name.as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:8]
