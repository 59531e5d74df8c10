"""A preview as a reader builds it up."""

import json
from typing import Any

from apps.previews import limits, search
from apps.previews.frames import Parts

_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def encoded(value: Any) -> bytes:
    part = _JSON.encode(value).encode(errors="replace")
    if len(part) > limits.PART_BYTES:
        raise limits.NoPreview(
            f"This file's preview would be larger than {limits.PART_BYTES // limits.MIB} MB, the limit."
        )
    return part


class Draft:
    def __init__(self) -> None:
        self.views: list[dict[str, Any]] = []  # the ways to look at the file, of which the first is usual
        self.notes: list[str] = []  # what a person should know before trusting them
        self.unsearched = ""  # what a search of this file misses
        self._parts: Parts = {}
        self._passages: list[str] = []
        self._places: list[bytes] = []

    def view(self, kind: str, label: str, **details: Any) -> None:
        self.views.append({"kind": kind, "label": label, **details})

    def part(self, name: str, value: Any) -> None:
        self._parts[f"{name}.json"] = encoded(value)

    def passage(self, text: str, label: str, **place: Any) -> None:
        """Searchable text, in the view that is added next."""
        if flat := search.flatten(text):
            self._passages.append(flat + "\n")
            self._places.append(encoded({"label": label, "view": len(self.views), **place}))

    def finish(self) -> Parts:
        self.part("outline", {"views": self.views, "notes": self.notes})
        return {
            **self._parts,
            "passages": "".join(self._passages).encode(errors="replace"),
            "places": b"\n".join(self._places),
            "unsearched": self.unsearched.encode(),
        }
