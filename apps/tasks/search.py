"""Finding tasks by their words."""

import operator
import re
import unicodedata

from django.db.models import Q

from apps.tasks import dialect

MAX_QUERY_CHARACTERS = 200
MAX_BODY_CHARACTERS = 250_000  # PostgreSQL indexes 1 MB of an entry

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"  # kana, Han and Hangul
_PIECE = re.compile(f"([{_UNSPACED}]+)|([^\\W_{_UNSPACED}]+)")
_ACCENT = re.compile("[\u0300-\u036f]")
_PADDED_NUMBER = re.compile(r"(?<!\d)0+(\d+)")
_ASCII_WORDS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()


def entry(task_id: str, title: str, body: str) -> dict[str, str]:
    """The fields of a task's `SearchEntry`."""
    # With the bare number, 1647 finds format-code-task-001647.
    heading = " ".join([task_id, *_PADDED_NUMBER.findall(task_id), title])
    return {"heading": f" {_words(heading)} ", "body": f" {_words(body)[:MAX_BODY_CHARACTERS]} "}


def matching(text: str) -> Q:
    """A condition on tasks: each word of the text begins a word of the task. Blank text matches all."""
    if not text.strip():
        return Q()
    terms = _terms(text)
    return dialect.current().matching(terms) if terms else Q(pk__in=[])


def entries(text: str) -> list[int]:
    """The search entries of the tasks that `matching` admits, for text that is not blank."""
    terms = _terms(text)
    return dialect.current().entries(terms) if terms else []


def heading_marks(text: str) -> list[str]:
    """An entry's heading matches the text if it holds every one of these."""
    return [f" {word}" if is_prefix else f" {word} " for word, is_prefix in _terms(text, in_heading=True)]


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text))).casefold()


def _words(text: str) -> str:
    """The words, with spaces between. Chinese has none, so each character starts a word of two."""
    spaced = text.encode().translate(_ASCII_WORDS).decode()
    if spaced.isascii():
        return spaced
    chunks = spaced.split()
    words = list(filter(str.isascii, chunks))
    for run, word in _PIECE.findall(_fold(" ".join(chunk for chunk in chunks if not chunk.isascii()))):
        words += [word] if word else map(operator.add, run, run[1:] + " ")
    return " ".join(words)


def _terms(text: str, in_heading: bool = False) -> list[tuple[str, bool]]:
    """Each word of a query, and whether it may be the start of a longer one."""
    text = text[:MAX_QUERY_CHARACTERS]
    terms: list[tuple[str, bool]] = []
    for run, word in _PIECE.findall(_fold(text)):
        if len(run) > 1:
            terms += [(run[at : at + 2], False) for at in range(len(run) - 1)]
        else:
            terms.append((run or word, bool(run) or len(word) > 1))
    # A lone character is a word ("E minor"), except at the end, where it is being typed. There a letter
    # begins some word of nearly every brief, so it is not worth looking up.
    if terms and not terms[-1][1] and len(last := terms[-1][0]) == 1 and text[-1].isalnum():
        if last.isdigit():
            terms[-1] = (last, True)
        elif len(terms) > 1 and not in_heading:
            terms.pop()
    return list(dict.fromkeys(terms))
