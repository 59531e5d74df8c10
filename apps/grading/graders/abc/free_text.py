"""The tune for the judge. It is written afresh from what was understood, so no words can slip through."""

import re
from fractions import Fraction

from apps.tasks.music.instruments import named_in

from .extraction import extract, plain
from .reading import keys, timing, tokens
from .reading.fields import REACH
from .reading.lines import MUSIC, lines_of
from .reading.symbols import Symbols
from .score import Score, Voice
from .vocabulary import is_music

_KEPT = {"note", "barline", "tuplet", "tie", "slur", "broken", "bars_rest", "overlay"}
_SIGNS = {accidental: sign for sign, accidental in tokens.ACCIDENTALS.items()}


def stripped(score: Score) -> str:
    """The same notes, without comments or free text. Empty if there is no tune."""
    if not score.voices:
        return ""
    text = plain(score.answer)
    writer = _Writer(score)
    rows = ["X:1"]
    for kind, value, _ in lines_of(text, extract(text))[0]:
        row = writer.music(value) if kind == MUSIC else writer.field(kind, value)
        if row.startswith("K:") and not writer.declared:
            rows += writer.declarations()
        rows.append(row)
    if not writer.declared:
        rows[1:1] = writer.declarations()
    return "".join(f"{row}\n" for row in rows if row)


class _Writer:
    def __init__(self, score: Score) -> None:
        self.voices = score.voices
        self.numbers = {voice.id: number for number, voice in enumerate(score.voices, 1)}
        self.symbols = Symbols()
        self.letters: dict[str, str] = {}
        self.declared = False
        self.in_body = False

    def declarations(self) -> list[str]:
        self.declared = True
        return [row for number, voice in enumerate(self.voices, 1) for row in _declaration(number, voice)]

    def music(self, line: str) -> str:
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
            key, first, self.in_body = _key(value), not self.in_body, True
            return f"K:{key}" if key or first else ""
        elif letter == "V" and value.partition(" ")[0] in self.numbers:
            name, _, rest = value.partition(" ")
            settings = _settings(keys.properties_of(rest).known)
            if self.in_body or settings:
                return " ".join([f"V:{self.numbers[name]}", *settings])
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
        parts = "".join(re.findall(r"^[A-Z]\b", value)) if self.in_body else timing.order_of(value) or ""
        for part in parts:
            self.letters.setdefault(part, chr(ord("A") + len(self.letters)))
        return "P:" + ".".join(self.letters[part] for part in parts) if parts else ""


def _declaration(number: int, voice: Voice) -> list[str]:
    instruments = (named_in(voice.name) or named_in(voice.id))[:2]
    rows = [f'V:{number} name="{" and ".join(instruments)}"' if instruments else f"V:{number}"]
    if voice.program is not None:
        rows.append(f"%%MIDI program {voice.program}")
    if voice.percussion:
        rows.append("%%MIDI channel 10")
    return rows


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
