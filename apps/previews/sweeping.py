"""Searching many files for a phrase, a slice of time at each request."""

import time
from collections.abc import Callable, Iterable
from typing import Any

from apps.previews import search
from apps.previews.limits import NoPreview
from apps.previews.reading import Preview

LONGEST_QUERY = 200
MOST_MATCHES = 50  # in one file
SECONDS = 1.5  # after which a reply brings what was found so far, and says where to go on
Reader = Callable[[str], Preview]


def sweep(paths: Iterable[str], read: Reader, query: str, after: str) -> dict[str, Any]:
    """Goes on with the paths that sort behind `after`. `read` raises NoPreview for one that it cannot."""
    query, waiting = query[:LONGEST_QUERY], sorted(path for path in paths if path > after)
    deadline = time.monotonic() + SECONDS
    results = []
    for path in waiting:
        results.append(_search(path, read, query))
        if time.monotonic() > deadline:
            break
    return {"files": results, "left": len(waiting) - len(results), "pattern": search.pattern_for(query)}


def _search(path: str, read: Reader, query: str) -> dict[str, Any]:
    named = search.flatten(query).casefold() in search.flatten(path).casefold()
    result = {"path": path, "named": named, "count": 0, "matches": []}
    try:
        preview = read(path)
    except NoPreview as refusal:
        return {**result, "unsearched": str(refusal)}
    if preview.refusal:
        return {**result, "unsearched": preview.refusal}
    found = search.find(preview.parts, query, MOST_MATCHES)
    return {**result, **vars(found), "unsearched": preview.parts["unsearched"].decode()}
