"""The K: and V: fields: keys, clefs and the properties of a voice."""

import re
from dataclasses import dataclass, field

from .tokens import ACCIDENTALS

LETTERS = "CDEFGAB"
SEMITONES = (0, 2, 4, 5, 7, 9, 11)
_FIFTHS = "FCGDAEB"
_MODES = {
    "maj": ("major", 0),
    "ion": ("major", 0),
    "min": ("minor", -3),
    "aeo": ("minor", -3),
    "mix": ("mixolydian", -1),
    "dor": ("dorian", -2),
    "phr": ("phrygian", -4),
    "lyd": ("lydian", 1),
    "loc": ("locrian", -5),
}
_TONIC = re.compile(rf"([A-G])([#b]?) *+((?i:(?:{'|'.join(_MODES)})[a-z]*+|m(?![a-z])))?")
_LOWER_TONIC = re.compile(rf"[a-g][#b]?(?: |$|m\b|(?i:{'|'.join(_MODES)}))")
_WORD = re.compile(r'([A-Za-z]++) *+= *+("[^"]*+"?|[^ ]*+)|("[^"]*+"?|[^ ]++)')
_CLEF = re.compile(r"(?:treble|bass|alto|tenor|baritone|mezzo|soprano|perc|none)[1-5]?(?:[-+^_](?:8|15))?")
_ACCIDENTAL = re.compile(r"(\^\^?|__?|=)([A-Ga-g])")
_SHIFT = re.compile(r"[-+]?[0-9]{1,2}")
_ALIASES = {"nm": "name", "sname": "subname", "snm": "subname", "t": "transpose", "cl": "clef"}
_FLAGS = {"merge", "up", "down"}
_OCTAVE_CLEFS = {"-8": -12, "+8": 12, "-15": -24, "+15": 24}


@dataclass
class Signature:
    tonic: int | None = None
    mode: str = "major"
    fifths: int = 0
    name: str = "none"
    written: str = "none"  # as ABC, with nothing of the writer's wording
    explicit: dict[str, int] = field(default_factory=dict)  # by letter

    def alterations(self) -> list[int]:
        return [
            self.explicit.get(letter, (self.fifths - _FIFTHS.index(letter) + 6) // 7) for letter in LETTERS
        ]


@dataclass
class Properties:
    known: dict[str, str]
    words: list[str]  # that are no property
    slip: str = ""


def properties_of(text: str) -> Properties:
    found = Properties({}, [])
    for name, value, word in _WORD.findall(text):
        if name:
            name, value = _ALIASES.get(name.lower(), name.lower()), value.strip('"')
            if name in ("transpose", "octave") and not _SHIFT.fullmatch(value):
                found.slip = f"Give {name}= a small whole number, as in {name}=-1."
            else:
                found.known[name] = value
        elif _CLEF.fullmatch(word):
            found.known["clef"] = word
        elif word not in _FLAGS:
            found.words.append(word.strip('"'))
    return found


def clef_of(known: dict[str, str]) -> str:
    """The clef if it is one of ABC's."""
    clef = known.get("clef", "").lower()
    if clef.startswith(("perc", "drum")):
        return "perc"
    return clef if _CLEF.fullmatch(clef) else {"g": "treble", "f": "bass", "c": "alto"}.get(clef, "")


def transposition_of(known: dict[str, str]) -> int:
    clef = known.get("clef", "")
    by_clef = next((shift for sign, shift in _OCTAVE_CLEFS.items() if clef.endswith(sign)), 0)
    return by_clef + int(known.get("transpose", 0)) + 12 * int(known.get("octave", 0))


def key_of(value: str, before: Signature) -> tuple[Signature | None, Properties]:
    """The signature is None where the field leaves the key as it is, as K:clef=bass does."""
    slip = ""
    if _LOWER_TONIC.match(value):
        value = value[0].upper() + value[1:]
        slip = f"A key begins with a capital. Write K:{value.split()[0][:12]}."
    signature, rest = _signature(value)
    if signature and re.match(r"[A-G][#b]? *M\b", value):
        slip = f"M after a key means minor. For major, write K:{signature.written[:-1]}."
    signs = re.findall(r"(?<![^ ])(?>(?:\^\^?|__?|=)[A-Ga-g])++(?![^ ])", rest)
    found = properties_of(re.sub(r"(?<![^ ])(?:(?>(?:\^\^?|__?|=)[A-Ga-g])++|exp)(?![^ ])", "", rest))
    only = "exp" in rest.split()
    if signs or only:
        base = signature or before
        explicit = dict.fromkeys(LETTERS, 0) if only else dict(base.explicit)
        written = _ACCIDENTAL.findall("".join(signs))
        explicit |= {letter.upper(): ACCIDENTALS[sign] for sign, letter in written}
        signature = Signature(base.tonic, base.mode, base.fifths, base.name, base.written, explicit)
    if found.words:
        slip = _stray_words(value, signature)
    found.slip = slip or found.slip
    return signature, found


def _signature(value: str) -> tuple[Signature | None, str]:
    first, _, rest = value.partition(" ")
    if first.lower() in ("", "none"):
        return Signature(), rest
    if first.lower() in ("perc", "percussion", "drum", "drums"):
        return Signature(), f"clef=perc {rest}"
    if first in ("HP", "Hp"):
        return Signature(9, "mixolydian", 2, "A mixolydian", first), rest
    found = _TONIC.match(value)
    if not found:
        return None, value
    letter, sign, word = found.groups("")
    mode, offset = _MODES[{"": "maj", "M": "min", "m": "min"}.get(word) or word[:3].lower()]
    shift = {"#": 1, "b": -1, "": 0}[sign]
    tonic = (SEMITONES[LETTERS.index(letter)] + shift) % 12
    fifths = _FIFTHS.index(letter) - 1 + 7 * shift + offset
    written = letter + sign + {"major": "", "minor": "m"}.get(mode, mode[:3])
    return Signature(tonic, mode, fifths, f"{letter}{sign} {mode}", written), value[found.end() :]


def _stray_words(value: str, signature: Signature | None) -> str:
    if "|" in value:
        return "Music on the line of a K: field is not read. Put it on the next line."
    if signature is None or signature.tonic is None:
        return "This is not a key. Write a letter, then # or b, then m for minor: K:G, K:Eb or K:F#m."
    sign = (
        "b" if re.search("♭|(?i:flat)|降", value) else "#" if re.search("♯|＃|(?i:sharp)|升", value) else ""
    )
    minor = re.search(r"(?i:min)|小调|(?<![a-z])m\b", value)
    meant = value[0] + sign + "m" * bool(minor) if sign else signature.written
    if minor and not sign and signature.mode == "major":
        meant += "m"
    return f"Part of this K: field is not ABC, so it is read as {signature.name}. Write K:{meant}."
