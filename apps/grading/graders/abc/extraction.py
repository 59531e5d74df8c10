"""Find the tune in an answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# A fence may follow words on its line, or the last bar. Backquotes between notes are only layout.
_FENCE = re.compile(r"(?:`(?<!``)``++|~(?<!~~)~~++)([^`|\n]*+)$", re.MULTILINE)
_KEY = re.compile(r"^ *+K:|\[K:", re.MULTILINE)
_NUMBER = re.compile(r"X: *+[0-9]*+ *+(?:%|$)", re.MULTILINE)
_FIELD = re.compile(r"^ *+\[?[KLMPQTVX]:", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Extract:
    at: int
    end: int  # without a fence, words may follow the tune before this
    fenced: bool
    other_tune: int | None  # where one begins that is passed over


def plain(answer: str) -> str:
    """The answer with one kind of space and one kind of line end. Every offset stays as it was."""
    text = answer.replace("\r\n", " \n").replace("\r", "\n")
    for space in "\t\f\ufeff\u00a0\u2009\u200b\u202f\u3000":
        text = text.replace(space, " ")
    return text


def extract(text: str) -> Extract:
    """The last fenced block with a K: field, else the tune from its X: line."""
    blocks = list(_blocks(text))
    keyed = [block for block in blocks if _KEY.search(text, *block)]
    at, end = keyed[-1] if keyed else (0, len(text))
    numbers = [found.start() for found in _NUMBER.finditer(text, at, end)]
    numbers = [number for number in numbers if not text[number - 1 : number].isalnum()]
    spans = zip(numbers, [*numbers[1:], end], strict=False)
    tunes = [span for span in spans if _KEY.search(text, *span)]
    if len(tunes) > 1:
        return Extract(*tunes[-1], bool(keyed), tunes[0][0])
    if not keyed:
        if numbers:
            at = tunes[0][0] if tunes else numbers[-1]
        elif first := _FIELD.search(text):
            at = first.start()
        end = next((start for start, _ in blocks if start > at), end)
    return Extract(at, end, bool(keyed), None)


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    if "```" not in text and "~~~" not in text:
        return
    opened = None
    for fence in _FENCE.finditer(text):
        language = fence[1].strip()
        if (
            language.lower() not in ("", "abc")
            and text[max(fence.start() - 20, 0) : fence.start()].rpartition("\n")[2].strip()
        ):
            continue
        after = min(fence.end() + 1, len(text))
        if opened is None:
            opened = after
        else:
            yield opened, max(opened, fence.start())
            # Only an opening fence names a language, so the block before it was never closed.
            opened = after if language[:1].isalpha() else None
    if opened is not None:
        yield opened, len(text)
