"""No ornament symbols: nothing stands for notes that are not written out. Articulation is no ornament."""

import re

from apps.grading.graders.abc.checks import Result
from apps.grading.graders.abc.findings import at_offset, capped, counted
from apps.grading.graders.abc.score import Score, Voice
from apps.tasks.music.constraints import Constraints

_SIGNS = {
    "trill": ("trill", "trill(", "trill)", "tr"),
    "mordent": ("mordent", "lowermordent", "uppermordent", "invertedmordent", "pralltriller", "prall"),
    "turn": ("turn", "turnx", "invertedturn", "invertedturnx"),
    "roll": ("roll", "irishroll"),
    "tremolo": ("tremolo", "trem", "trem1", "trem2", "trem3", "trem4", "/", "//", "///", "////"),
    "slide": ("slide", "gliss", "glissando", "glissando(", "glissando)", "~(", "~)", "-(", "-)"),
}
_KIND_OF = {name: kind for kind, names in _SIGNS.items() for name in names}
# The whole of a quoted text, as "turn the page" and "no trills" ask for no ornament.
_WORD = re.compile(r" *(tr|trill|mordent|turn|roll|trem|tremolo|slide|gliss|glissando)[.~ ]*", re.I | re.A)


def check(score: Score, constraints: Constraints) -> Result:
    if not constraints.no_ornaments:
        return Result(None, "The brief does not forbid ornament symbols.")
    found = [(at, what, voice) for voice in score.voices for at, what in _ornaments(voice).items()]
    if not found:
        return Result(1.0, "Every note is written out.")
    found.sort(key=lambda ornament: ornament[0])
    return Result(
        0.0,
        f"The brief forbids ornament symbols; the piece has {counted(len(found), 'symbol')}.",
        capped(
            at_offset(f"Take out {what}, or write the notes with their own lengths.", [voice], at)
            for at, what, voice in found
        ),
    )


def _ornaments(voice: Voice) -> dict[int, str]:
    """By where each is written, so that a repeat does not count it twice."""
    found = dict.fromkeys(voice.graces, "these grace notes")
    for mark in voice.marks:
        if not mark.quoted:
            if mark.name in _KIND_OF:
                found[mark.at] = f"this {_KIND_OF[mark.name]} sign"
        elif word := _WORD.fullmatch(mark.name):
            found[mark.at] = f"this {_KIND_OF[word[1].lower()]}"
    return found
