"""Finding a phrase in a preview's passages: its cells, paragraphs, pages or lines."""

import json
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from apps.previews.frames import Parts

BEFORE, AFTER = 24, 70  # characters of a snippet

# Ligatures and radicals, which PDFs hold in place of plain characters, and full-width letters and digits.
_LOOK_ALIKES = re.compile("[\u2f00-\u2fdf\ufb00-\ufb06０-９Ａ-Ｚａ-ｚ]+")
_PUNCTUATION = {"'": "['‘’]", '"': '["“”]', "-": "[-‐‑–−]"}


@dataclass(frozen=True)
class Found:
    count: int  # passages that hold the phrase
    matches: list[dict[str, Any]]  # the first of them: a place, and the text before, of and after the match


def flatten(text: str) -> str:
    return " ".join(_LOOK_ALIKES.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text).split())


def pattern_for(query: str) -> str:
    """An expression that Python and JavaScript read alike. A line may break anywhere in Chinese."""
    pieces = []
    for character in flatten(query):
        if character == " ":
            pieces.append(r"[ \t\xa0]+")
        else:
            plain = "\\" + character if character in r"\^$.*+?()[]{}|/" else character
            pieces.append(_PUNCTUATION.get(character, plain) + (" ?" if character >= "\u2e80" else ""))
    return "".join(pieces).replace(" ?[ ", "[ ").removesuffix(" ?")


def find(parts: Parts, query: str, most: int) -> Found:
    if not (source := pattern_for(query)):
        return Found(0, [])
    pattern = re.compile(source, re.IGNORECASE)
    text = parts["passages"].decode()
    places: list[bytes] = []
    matches: list[dict[str, Any]] = []
    count = line = at = 0
    while match := pattern.search(text, at):
        end = text.index("\n", match.end())
        count += 1
        if len(matches) < most:
            places = places or parts["places"].split(b"\n")
            line += text.count("\n", at, match.start())
            start = text.rfind("\n", 0, match.start()) + 1
            before, after = text[start : match.start()], text[match.end() : end]
            snippet = [
                before if len(before) <= BEFORE else "…" + before[-BEFORE:],
                match[0],
                after if len(after) <= AFTER else after[:AFTER] + "…",
            ]
            matches.append({"place": json.loads(places[line]), "snippet": snippet})
        at = end
    return Found(count, matches)
