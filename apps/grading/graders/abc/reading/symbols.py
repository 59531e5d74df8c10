"""Shorthands for decorations, and the U: and m: fields that define more."""

import re
from collections.abc import Iterator

from . import limits
from .tokens import NOT_NOTES

SHORTHANDS = {
    ".": "staccato",
    "~": "roll",
    "H": "fermata",
    "J": "slide",
    "L": "accent",
    "M": "lowermordent",
    "O": "coda",
    "P": "uppermordent",
    "R": "roll",
    "S": "segno",
    "T": "trill",
    "u": "upbow",
    "v": "downbow",
}
_SHORTHAND = re.compile(r'([H-Wh-w~]) *= *(![^!]+!|\+[^+]+\+|"[^"]*")')
_MACRO = re.compile(r"([^ =]{1,31}) *= *(.{1,200})")
_LETTERS = "CDEFGAB"


class Symbols:
    def __init__(self) -> None:
        self.shorthands = {sign: f"!{name}!" for sign, name in SHORTHANDS.items()}
        self.macros: dict[str, str] = {}
        self._definitions = limits.Allowance(limits.MACRO_LIMIT, "macros")
        self._added = limits.Allowance(limits.ANSWER_LIMIT, "characters from macros")

    def define_shorthand(self, value: str) -> bool:
        if found := _SHORTHAND.match(value):
            self.shorthands[found[1]] = found[2]
        return bool(found)

    def define_macro(self, value: str) -> bool:
        found = _MACRO.fullmatch(value)
        if not found:
            return False
        self._definitions.spend(1)
        self.macros[found[1]] = found[2]
        self._targets = sorted(self.macros, key=lambda target: ("n" in target, -len(target)))
        choices = "|".join(
            "(" + re.escape(target).replace("n", "[A-Ga-g][,']{0,4}", 1) + ")" for target in self._targets
        )
        self._uses = re.compile(f"(?:{choices})(?![0-9/,'])|{NOT_NOTES}")
        return True

    def expand(self, line: str) -> Iterator[tuple[str, int, bool]]:
        """The line in pieces: each with its offset in the line, and whether a macro stood there."""
        done = 0
        for use in self._uses.finditer(line) if self.macros else ():
            if use.lastindex:
                target = self._targets[use.lastindex - 1]
                music = self.macros[target]
                if "n" in target:
                    before, _, after = target.partition("n")
                    music = _around(use[0][len(before) : len(use[0]) - len(after)], music)
                self._added.spend(len(music))
                yield line[done : use.start()], done, False
                yield music, use.start(), True
                done = use.end()
        yield line[done:], done, False


def _around(note: str, music: str) -> str:
    """Fill in a transposing macro, where n is the note, o the one above it and m the one below."""
    octave = note[0].islower() + note.count("'") - note.count(",")
    step = _LETTERS.index(note[0].upper()) + 7 * octave

    def spell(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        octave, letter = divmod(step + ord(found[1]) - ord("n"), 7)
        return (
            _LETTERS[letter].lower() + "'" * (octave - 1) if octave > 0 else _LETTERS[letter] + "," * -octave
        )

    return re.sub(f"{NOT_NOTES}|([h-w])", spell, music)
