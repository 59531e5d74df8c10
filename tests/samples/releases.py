"""Published releases, fetched by pip from whatever index it is set to use, and kept in the user's cache."""

import hashlib
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from django.conf import settings

from tests.support.needs import missing

SOURCES = {
    "django-environ==0.4.4": "ee2f8405d83137e3328b26b3de01bd715b5395fca22feb919dcc905fb6099cfa",
    "django-environ==0.4.5": "6c9d87660142608f63ec7d5ce5564c49b603ea8ff25da595fd6098f6dc82afde",
    "sqlglot==18.2.0": "d06a13847aa52e32c650ac950ead5c6924e74bc208a71c1aa932d56703d4dba1",
    "sqlglot==18.3.0": "c3c3fb2ca7096cae8a46a5ff6e894fe274800e89b76aa14a455a6694345bd225",
}
WHEELS = {
    "django==1.11.29": "014e3392058d94f40569206a24523ce254d55ad2f9f46c6550b0fe2e4f94cf3f",
    "pytz==2024.2": "31c7c1817eb7fae7ca4b8c7ee50c72f93aa2dd863de768e1ef4245d426aa0725",
    "six==1.17.0": "4721f391ed90541fddacab5acf947aa0d3dc7d27b2e1e8eda2be8970586c3274",
}


def release(pin):
    """The file of a pinned release."""
    digest = (SOURCES | WHEELS)[pin]
    cached = settings.MIMO_CACHE_DIR / "releases" / pin
    if not cached.exists() or hashlib.sha256(cached.read_bytes()).hexdigest() != digest:
        cached.parent.mkdir(parents=True, exist_ok=True)
        _download(pin, digest, cached)
    return cached


def source_files(pin, folder):
    """The Python files under one folder of a source release, by their path in the project."""
    with tarfile.open(release(pin)) as archive:
        return {
            path: archive.extractfile(member).read().decode()
            for member in archive
            if (path := member.name.partition("/")[2]).startswith(f"{folder}/") and path.endswith(".py")
        }


def _download(pin, digest, target):
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        # Given the hash, pip refuses any other file before it runs a line of its setup.py.
        requirements = Path(folder, "requirements.txt")
        requirements.write_text(f"{pin} --hash=sha256:{digest}\n")
        form = "--no-binary" if pin in SOURCES else "--only-binary"
        options = ["--no-deps", form, pin.partition("==")[0], "-r", requirements, "-d", Path(folder, "got")]
        result = subprocess.run(
            [sys.executable, "-m", "pip", "download", *options], capture_output=True, text=True
        )
        if result.returncode:
            missing(f"pip could not download {pin}:\n{result.stderr[-1500:]}")
        (file,) = Path(folder, "got").iterdir()
        file.replace(target)
