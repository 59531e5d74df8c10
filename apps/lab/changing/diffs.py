"""What differs between two sets of labelled texts, line by line and word by word."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

CONTEXT = 3
LINE_LIMIT = 2000  # shown of one text
MARKED_LIMIT = 4000  # characters of a line whose changed words are marked
WORDS = re.compile(r"[A-Za-z0-9_]+|.", re.DOTALL)

Pieces = list[tuple[str, bool]]  # each with whether it differs


@dataclass(frozen=True)
class Line:
    kind: str  # "same", "removed", "added" or "gap"
    number: int | None
    pieces: Pieces


@dataclass(frozen=True)
class Difference:
    label: str
    status: str  # "added", "removed" or "changed"
    lines: list[Line]
    is_cut: bool


def between(before: Mapping[str, str], after: Mapping[str, str]) -> list[Difference]:
    found = []
    for label in _interleaved(list(before), list(after)):
        old, new = before.get(label), after.get(label)
        if old != new:
            status = "added" if old is None else "removed" if new is None else "changed"
            lines = list(islice(_lines(_split(old), _split(new)), LINE_LIMIT + 1))
            found.append(Difference(label, status, lines[:LINE_LIMIT], len(lines) > LINE_LIMIT))
    return found


def _interleaved(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """A label that only one side has stays among its neighbours, so an item's parts stand together."""
    runs = SequenceMatcher(None, old, new).get_opcodes()
    labels = (label for _, start, stop, first, last in runs for label in (*old[start:stop], *new[first:last]))
    return list(dict.fromkeys(labels))


def _split(text: str | None) -> list[str]:
    return text.replace("\r", "␍").split("\n") if text else []


def _lines(old: Sequence[str], new: Sequence[str]) -> Iterator[Line]:
    for count, group in enumerate(SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT)):
        if count:
            yield Line("gap", None, [])
        for kind, start, stop, first, last in group:
            if kind == "equal":
                yield from (Line("same", at + 1, [(new[at], False)]) for at in range(first, last))
                continue
            paired = stop - start == last - first
            for at in range(start, stop):
                yield Line("removed", at + 1, _marked(old[at], new[first + at - start] if paired else ""))
            for at in range(first, last):
                yield Line("added", at + 1, _marked(new[at], old[start + at - first] if paired else ""))


def _marked(line: str, other: str) -> Pieces:
    if not other or max(len(line), len(other)) > MARKED_LIMIT:
        return [(line, False)]
    words = WORDS.findall(line)
    runs = SequenceMatcher(None, words, WORDS.findall(other)).get_opcodes()
    return [("".join(words[start:stop]), kind != "equal") for kind, start, stop, *_ in runs if stop > start]
