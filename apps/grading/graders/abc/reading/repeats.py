"""The order in which written bars are played."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from . import limits

OPEN, CLOSE, ENDING, SECTION = "open", "close", "ending", "section"
Sign = tuple[int, str, frozenset[int]]  # the bar that it comes before, its kind, and its passes
Run = tuple[int, int]  # bars[first:last]

_BARLINE = re.compile(r"\.?(:*)([\[|\]]*)(:*)([0-9,-]*)")


@dataclass
class _Ending:
    passes: frozenset[int]
    first: int
    last: int
    repeats: bool = False


def signs_of(barline: str) -> list[tuple[str, frozenset[int]]]:
    if barline == "|":
        return []
    found = _BARLINE.match(barline)
    before, lines, after, passes = found.groups() if found else ("", "", "", "")
    if not lines:
        before = after = before[: len(before) // 2]
    signs = []
    if before:
        signs.append((CLOSE, _passes(f"1-{len(before) + 1}")))
    if len(lines) > 1 and lines != "[|]":
        signs.append((SECTION, frozenset()))
    if after:
        signs.append((OPEN, _passes(f"1-{len(after) + 1}")))
    if passes:
        signs.append((ENDING, _passes(passes)))
    return signs


def _passes(text: str) -> frozenset[int]:
    passes: set[int] = set()
    for span in text.split(","):
        numbers = [limits.number(digits) for digits in span.split("-")]
        if max(numbers) > limits.PASS_LIMIT:
            raise limits.Refusal(f"This repeat is past the limit of {limits.PASS_LIMIT} passes. Write fewer.")
        passes.update(range(min(numbers), max(numbers) + 1))
    return frozenset(passes)


def runs(signs: list[Sign], first: int, last: int, visit: int = 0) -> Iterator[Run]:
    """Play bars[first:last]. `visit` counts the times that a P: order has come to this part."""
    begin_endings = {index for index, kind, _ in signs if kind == ENDING and index < last}
    start, times = first, 2
    endings: list[_Ending] = []
    for index, kind, passes in signs:
        if kind == ENDING:
            if endings:
                endings[-1].last = index
            if len(endings) == limits.PASS_LIMIT:
                raise limits.Refusal(
                    f"A repeat is past the limit of {limits.PASS_LIMIT} endings. Write fewer."
                )
            endings.append(_Ending(passes, index, last))
            continue
        if not endings:
            if kind == CLOSE and index > start:
                yield from [(start, index)] * max(times, len(passes))
                start, times = index, 2
            elif kind == OPEN:
                yield start, index
                start, times = index, len(passes)
            continue
        ending = endings[-1]
        ending.repeats |= kind == CLOSE
        if index in begin_endings or (kind == SECTION and len(endings) == 1):
            continue
        ending.last = index
        beyond = ending.first + endings[0].last - endings[0].first
        # Nothing closed the last ending, so this sign belongs to the section after it.
        overrun = kind == CLOSE and len(endings) == 2 and index > beyond + 1 and max(ending.passes) == 2
        if overrun:
            ending.last = beyond
        yield from _with_endings(start, endings, visit)
        if overrun:
            yield from [(beyond, index)] * len(passes)
        start, times, endings = index, len(passes) if kind == OPEN else 2, []
    if endings:
        yield from _with_endings(start, endings, visit)
    else:
        yield start, last


def _with_endings(start: int, endings: list[_Ending], visit: int) -> Iterator[Run]:
    passes = range(1, max(max(ending.passes) for ending in endings) + 1 + (len(endings) == 1))
    if not any(ending.repeats for ending in endings) or len(passes) < 2:
        if not any(visit in ending.passes for ending in endings):
            yield start, endings[-1].last
            return
        passes = range(visit, visit + 1)
    for number in passes:
        yield start, endings[0].first
        yield from ((ending.first, ending.last) for ending in endings if number in ending.passes)
