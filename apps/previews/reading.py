"""The way in: a preview of some bytes, made once for each content."""

import hashlib
import re
import threading
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from apps.previews import limits, pool
from apps.previews.cache import Recent
from apps.previews.frames import Parts
from apps.previews.limits import NoPreview


@dataclass(frozen=True)
class Preview:
    """Every part that a browser asks for is JSON. "outline" is the first, and tells it the others."""

    key: str
    refusal: str = ""
    parts: Parts = field(default_factory=dict)
    pdf: bytes = b""  # its pages are drawn when they are asked for

    def part(self, name: str) -> bytes:
        if self.refusal:
            raise NoPreview(self.refusal)
        if self.pdf and (page := re.fullmatch(r"page-([0-9]{1,6})", name)):
            return pool.run(".pdf", self.pdf, int(page[1]))["page"]
        if f"{name}.json" not in self.parts:
            raise NoPreview("This file has no such part.")
        return self.parts[f"{name}.json"]


_previews: Recent[Preview] = Recent(limits.CACHE_BYTES)
_being_read: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_guard = threading.Lock()


def recall(key: str, scope: str = "") -> Preview | None:
    """A key opens nothing outside the scope that it was read in."""
    return _previews.get((scope, key))


def read(name: str, content: bytes, scope: str = "") -> Preview:
    """A refused file is tried again, since running out of time can be the machine's fault."""
    suffix = limits.suffix_of(name)
    key = hashlib.sha256(hashlib.sha256(content).digest() + suffix.encode(errors="replace")).hexdigest()
    with _guard:
        turn = _being_read.setdefault(key, threading.Lock())
    with turn:
        if (known := recall(key, scope)) and not known.refusal:
            return known
        try:
            limits.check(name, len(content))
            preview = Preview(key, "", pool.run(suffix, content), content if suffix == ".pdf" else b"")
        except NoPreview as refusal:
            preview = Preview(key, str(refusal))
        size = 1000 + len(preview.pdf) + sum(map(len, preview.parts.values()))
        _previews.put((scope, key), preview, size)
        return preview
