"""Splitting a brief's description of a texture into the phrases that are measured and the rest."""

import re
from functools import lru_cache
from typing import NamedTuple

from apps.grading.graders.abc.content.texture.phrases import PHRASES

_LONGEST_FIRST = sorted(PHRASES, key=len, reverse=True)
_PHRASE = re.compile(
    "|".join(rf"\b({'[- ]'.join(map(re.escape, re.split('[- ]', phrase)))})\b" for phrase in _LONGEST_FIRST),
    re.I,
)
_REFUSED = re.compile(r"\b(no|not|never|without|avoid\w*|instead of|rather than)\b[^,;.]*$", re.I)
_CONTENT = re.compile(r"\b(?!(?:a|an|the|and|with|over|under|in|by|through|of)\b)\w", re.I)


class Wording(NamedTuple):
    measured: tuple[str, ...]  # keys of PHRASES
    left: str  # with “…” for each of them; empty if only joining words remain


@lru_cache(maxsize=256)
def wording_of(texture: str) -> Wording:
    text = " ".join(texture.replace("’", "'").split())
    measured, left, done = [], [], 0
    for match in _PHRASE.finditer(text):
        if match.lastindex and not _REFUSED.search(text, 0, match.start()):
            measured.append(_LONGEST_FIRST[match.lastindex - 1])
            left.append(text[done : match.start()])
            done = match.end()
    rest = "…".join([*left, text[done:]])
    return Wording(tuple(dict.fromkeys(measured)), rest if _CONTENT.search(rest) else "")
