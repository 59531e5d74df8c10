"""The tune for the judge. It is written afresh from what was understood, so no words can slip through."""

import re
from collections.abc import Iterator
from fractions import Fraction

from apps.tasks.music.instruments import named_in

from .extraction import extract, plain
from .reading import keys, timing, tokens
from .reading.fields import REACH
from .reading.lines import MUSIC, lines_of
from .reading.symbols import Symbols
from .score import Score
from .vocabulary import is_music

_KEPT = {"note", "barline", "tuplet", "tie", "slur", "broken", "bars_rest", "overlay"}
_SIGNS = {accidental: sign for sign, accidental in tokens.ACCIDENTALS.items()}


def stripped(score: Score) -> str:
    """The same notes, without comments or free text. Empty if there is no tune."""
    if not any(voice.notes for voice in score.voices):
        return ""
    text = plain(score.answer)
    writer = _Writer(score)
    rows = [
        writer.music(value) if kind == MUSIC else writer.field(kind, value)
        for kind, value, _ in lines_of(text, extract(text))[0]
    ]
    body = next((index for index, row in enumerate(rows) if row and not re.match("[ILMPQ]:", row)), 0)
    return "".join(f"{row}\n" for row in ["X:1", *rows[:body], *writer.declarations(), *rows[body:]] if row)


class _Writer:
    def __init__(self, score: Score) -> None:
        self.voices = score.voices
        self.numbers = {voice.id: number for number, voice in enumerate(score.voices, 1)}
        self.declared: dict[str, dict[str, str]] = {voice.id: {} for voice in score.voices}
        self.symbols = Symbols()
        self.letters: dict[str, str] = {}
        self.has_key = self.has_music = False

    def declarations(self) -> Iterator[str]:
        for number, voice in enumerate(self.voices, 1):
            instruments = " and ".join((named_in(voice.name[:200]) or named_in(voice.id[:200]))[:2])
            name = [f'name="{instruments}"'] if instruments else []
            yield " ".join([f"V:{number}", *name, *_settings(self.declared[voice.id])])
            if voice.program is not None:
                yield f"%%MIDI program {voice.program}"
            if voice.percussion:
                yield "%%MIDI channel 10"

    def music(self, line: str) -> str:
        self.has_music = True
        pieces = [self._tokens(piece) for piece, _, _ in self.symbols.expand(line)]
        return re.sub(" +", " ", "".join(pieces)).strip()

    def _tokens(self, music: str) -> str:
        return "".join(
            self._token(token) + " " * token.endswith(" ") for token in tokens.TOKEN.findall(music)
        )

    def _token(self, token: str) -> str:
        kind, text = tokens.kind_of(token), token.rstrip(" ")
        if kind in _KEPT:
            return text
        if kind == "field":
            return f"[{field}]" if (field := self.field(text[1], text[3:-1].strip())) else " "
        if kind in ("chord", "grace"):
            inside, _, length = text[1:].rpartition({"[": "]", "{": "}", "+": "+"}[text[0]])
            notes = self._tokens(inside.removeprefix("/")).replace(" ", "")
            return (f"{{{notes}}}" if kind == "grace" else f"[{notes}]{length}") if notes else " "
        if kind == "shorthand" and text in self.symbols.shorthands:
            kind, text = "decoration", self.symbols.shorthands[text]
            if text == "!staccato!":
                return "."
        if kind in ("decoration", "quoted") and is_music(text):
            return text if text[0] == '"' else f"!{text[1:-1]}!"
        return " "  # lest its neighbours join into something else

    def field(self, letter: str, value: str) -> str:
        if letter == "U":
            self.symbols.define_shorthand(value)
        elif letter == "m":
            self.symbols.define_macro(value)
        elif letter == "K":
            key, first, self.has_key = _key(value), not self.has_key, True
            return f"K:{key}" if key or first else ""
        elif letter == "V" and value.partition(" ")[0] in self.numbers:
            name, _, rest = value.partition(" ")
            known = keys.properties_of(rest).known
            if self.has_key or self.has_music:
                return " ".join([f"V:{self.numbers[name]}", *_settings(known)])
            self.declared[name] |= known
        elif letter == "M" and (meter := timing.meter_of(value)):
            return "M:{}/{}".format(*meter) if meter[0] else "M:none"
        elif letter == "L" and (unit := timing.unit_of(value)):
            return "L:{}/{}".format(*unit)
        elif letter == "Q":
            return _tempo(value)
        elif letter == "P":
            return self._part(value)
        elif letter == "I" and (reach := REACH.match(value)):
            return f"I:propagate-accidentals {reach[1]}"
        return ""

    def _part(self, value: str) -> str:
        """Letters are given out afresh, as an order of parts could spell words."""
        parts = "".join(re.findall(r"^[A-Z]\b", value)) if self.has_key else timing.order_of(value) or ""
        for part in parts:
            self.letters.setdefault(part, chr(ord("A") + len(self.letters)))
        return "P:" + ".".join(self.letters[part] for part in parts) if parts else ""


def _settings(known: dict[str, str]) -> list[str]:
    settings = [f"clef={clef}"] if (clef := keys.clef_of(known)) else []
    return settings + [f"{name}={int(known[name])}" for name in ("transpose", "octave") if name in known]


def _key(value: str) -> str:
    signature, found = keys.key_of(value, keys.Signature(written=""))
    words = [signature.written] if signature else []
    if signature:
        words += [_SIGNS[accidental] + letter.lower() for letter, accidental in signature.explicit.items()]
    return " ".join([*words, *_settings(found.known)]).strip()


def _tempo(value: str) -> str:
    found = timing.tempo_of(value, Fraction(1))
    if not found:
        return ""
    bpm, beat = found
    if beat is None:
        return f"Q:{bpm:g}"
    # The old form counts in unit lengths.
    return f"Q:{'C' * (timing.unquoted(value)[0] in 'CL')}{beat.numerator}/{beat.denominator}={bpm:g}"
