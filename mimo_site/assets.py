"""Addresses for static files that change with their content, so that a browser never asks for one twice."""

import zlib
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


class StampedStaticFiles(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(name) + _stamp(name)


@cache
def _stamp(name: str | None) -> str:
    path = finders.find(name) if name else None
    return f"?{zlib.crc32(Path(path).read_bytes()):08x}" if path and Path(path).is_file() else ""
