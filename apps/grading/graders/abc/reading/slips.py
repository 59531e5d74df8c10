"""What to write instead of what is not ABC, or is ABC that was probably not meant."""

import re
import unicodedata
from collections.abc import Iterator

from .tokens import NOT_NOTES

_SIGNS = {"#": "^", "♯": "^", "＃": "^", "♭": "_", "♮": "=", "𝄪": "^^", "𝄫": "__"}
_LOOK_ALIKES = {"’": "'", "‘": "'", "′": "'", "“": '"', "”": '"', "–": "-", "—": "-", "‖": "||", "│": "|"}
_LOOK_ALIKES |= {"【": "[", "】": "]", "、": ",", "𝄆": "|:", "𝄇": ":|"}
_ADVICE = {
    '"': 'This quotation is not closed. End it with " on the same line.',
    "[": "This [ is not closed. Write a chord as [CEG] and a field as [K:G], within one bar.",
    "]": "This ] closes nothing. Write a chord as [CEG] and the last bar line as |].",
    "{": "This { is not closed. Write grace notes as {ag}.",
    "}": "This } closes nothing. Write grace notes as {ag}.",
    ":": "A colon must touch its bar line, as in |: and :|. A field within a line is written [K:G].",
    ",": "An octave sign goes straight after the letter and before the length. Write C,2.",
    "'": "An octave sign goes straight after the letter and before the length. Write c'2.",
    "r": "r is not a rest in ABC. Write z.",
    **dict.fromkeys("^_=", "An accidental goes straight before its note. Write ^F, _B or =C."),
    **dict.fromkeys("0123456789/", "A length goes straight after its note, as in C2, ^F/2 or [CEG]4."),
}
_NOTE_BEFORE = re.compile(r"([A-Ga-g][,']*)[0-9/]*$")
_MAY_BE_FLAT = re.compile(r'b(?<=[^"][ABDEG]b)|b(?<=^[ABDEG]b)')
_FLAT = re.compile(rf"{NOT_NOTES}|(?<![_^=])([ABDEG])b")
LEAPS = {"D.C.", "D.S.", "dacapo", "dacoda", "D.C.alfine", "D.C.alcoda", "D.S.alfine", "D.S.alcoda"}


def foreign(token: str, text: str, at: int) -> str:
    first = token[0]
    if sign := _SIGNS.get(first):
        if note := _NOTE_BEFORE.search(text[max(at - 8, 0) : at]):
            return f"{note[1]}{first} is not ABC. Write {sign}{note[1]}."
        return f"{first} is not ABC. Write {sign} before the note, as in {sign}F."
    if advice := _ADVICE.get(first):
        return advice
    meant = _LOOK_ALIKES.get(first) or unicodedata.normalize("NFKC", first)
    if meant != first and meant.isascii():
        return f"{first} is not ABC. Write the plain {meant} instead."
    return f'{shown(token)} is not ABC. Remove it, or put words in quotes ("^dolce") or after %.'


def words(row: str) -> str:
    if found := re.match(r"([A-Za-z]) *[:：]", row):
        return f"This is not a field. Write {found[1].upper()}: with a plain colon and no space before it."
    return "This line is not ABC. Remove it, or begin it with % to make it a comment."


def flats(line: str) -> Iterator[tuple[str, int]]:
    if _MAY_BE_FLAT.search(line):
        for found in _FLAT.finditer(line):
            if letter := found[1]:
                yield (
                    f"{letter}b is two notes, {letter} and b. For {letter} flat, write _{letter}.",
                    found.start(),
                )


def shown(text: str) -> str:
    return "".join(each if each.isprintable() else f"U+{ord(each):04X}" for each in text[:20])
