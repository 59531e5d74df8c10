"""Sort the lines of a tune into fields, music and words."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..extraction import Extract
from .tokens import NOT_NOTES

MUSIC = "music"
WORDS = "words"
Line = tuple[str, str, int]  # MUSIC, WORDS or a field's letter; its text or value; where it begins

_FIELD = re.compile(r"(?![A-Ga-gzxZ]:[|:])[A-Za-z+]:")
_BEFORE_COMMENT = re.compile(r'(?>"[^"]*+"|\\.|[^%])*+')
_NOT_NOTES = re.compile(NOT_NOTES)
_WORD_LETTER = re.compile(r"[h-twIKNQUVWY]|[^\W\x00-\x7f]")
_NOTE = re.compile(r"[A-Ga-gzxZX]")
_SIGNS = re.compile(r"[|:\[\]\\$y(){}&0-9 ]*+")
_SENTENCE = re.compile(r"[A-Za-z ,.:!?-]++")  # after the last bar line, even if its letters are all notes
_LEAD_IN = re.compile(r"[#*>]|- |[0-9]+\. |[A-Za-z][:：]")


def lines_of(text: str, extract: Extract) -> tuple[list[Line], int]:
    """The lines that mean something, and where the tune ends. A %% line comes as an I: field."""
    lines: list[Line] = []
    defined = ""  # letters that U: and m: fields have made music
    finished = False
    rows = _rows(text, extract)
    end = extract.at
    in_body = False
    for (row, at, after_gap), (following, _, _) in pairwise([*rows, ("", 0, False)]):
        if row[0] == "%":
            if row.startswith("%%"):
                lines.append(("I", _value(row), at))
        elif _FIELD.match(row):
            if row[0] != "+":
                lines.append((row[0], _value(row), at))
            elif lines and len(lines[-1][0]) == 1 and len(lines[-1][1]) < 1000:
                letter, value, start = lines[-1]
                lines[-1] = letter, f"{value} {_value(row)}", start
            if row[0] in "Um" and len(defined) < 1000:
                defined += row[2:40].partition("=")[0]
        elif _is_words(row, defined, extract.fenced, finished or after_gap) or (
            finished and not extract.fenced and _SENTENCE.fullmatch(row) and "|" not in following
        ):
            if not extract.fenced and in_body and not _resumes(following, defined, finished):
                break
            lines.append((WORDS, row, at))
        else:
            lines.append((MUSIC, row, at))
            finished, in_body = row.endswith("|]"), True
            end = at + len(row)
            continue
        if not in_body or (not after_gap and at - end < 200 and not text[end:at].strip()):
            end = at + len(row)
    if extract.fenced:
        return lines, extract.end
    return [line for line in lines if line[2] < end], end


def _rows(text: str, extract: Extract) -> Iterator[tuple[str, int, bool]]:
    at, after_gap, typeset = extract.at, False, False
    for line in text[extract.at : extract.end].split("\n"):
        row = line.strip(" ")
        if row.startswith(("%%begin", "%%end")):
            typeset = row.startswith("%%begin")
        elif row and not typeset:
            yield row, at + line.index(row[0]), after_gap
        after_gap = not row
        at += len(line) + 1


def _value(row: str) -> str:
    if "%" in row[2:] and (found := _BEFORE_COMMENT.match(row, 2)):
        return found[0].strip()
    return row[2:].strip()


def _is_words(row: str, defined: str, fenced: bool, may_be_over: bool) -> bool:
    if "|" in row and (fenced or not may_be_over):
        return False
    bare = _NOT_NOTES.sub("", row).strip()
    if not _NOTE.search(bare):
        return not _SIGNS.fullmatch(bare) and ("|" not in bare or not fenced)
    if _LEAD_IN.match(bare):
        return True
    strange = sum(letter not in defined for letter in _WORD_LETTER.findall(bare))
    if "|" in bare:
        return strange * 4 > len(_NOTE.findall(bare)) and strange > 2
    return strange * 8 > len(_NOTE.findall(bare))


def _resumes(row: str, defined: str, finished: bool) -> bool:
    """Whether words without a fence were only a heading within the tune."""
    if row.startswith(("V:", "[V:")):
        return "|" in row or "=" in row or len(row.split()) <= 2
    return not finished and "|" in row and not _is_words(row, defined, False, True)
