"""Finding instruments in text, and sharing a brief's voices out among them."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from apps.tasks.music.constraints import Constraints
from apps.tasks.music.instrument_table import ENSEMBLES, INSTRUMENTS, Ensemble, Instrument

_ALL: list[Instrument | Ensemble] = [*INSTRUMENTS.values(), *ENSEMBLES.values()]
_SECTIONS = {"strings": ("violin", "viola", "cello"), "brass": ("trumpet", "trombone")}
_LOWEST_TREBLE = 53


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    program: int
    clef: str
    percussion: bool
    low: int
    high: int


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[-‐–_.]", " ", unicodedata.normalize("NFKC", text).casefold()).split())


class _Spellings:
    def __init__(self, abbreviated: bool) -> None:
        self.names = {
            _plain(spelling): row.name
            for row in _ALL
            for spelling in (row.name, *row.spellings)
            if abbreviated or not spelling.endswith(".")
        }
        longest_first = sorted(self.names, key=len, reverse=True)
        latin = "|".join(spelling for spelling in longest_first if spelling.isascii())
        chinese = "|".join(spelling for spelling in longest_first if not spelling.isascii())
        self.pattern = re.compile(rf"(?<![a-z])({latin})(?:e?s)?(?![a-z])|({chinese})")

    def found_in(self, text: str) -> list[str]:
        return [self.names[latin or chinese] for latin, chinese in self.pattern.findall(_plain(text))]


_IN_PROSE, _IN_LABELS = _Spellings(abbreviated=False), _Spellings(abbreviated=True)


def named_in(text: str) -> list[str]:
    """The English names of the instruments and ensembles in English or Chinese text, in order."""
    return _IN_PROSE.found_in(text)


def labelled(label: str) -> list[Instrument]:
    """The instruments in the name or id of a voice, such as "Vln II", "PianoLH" or "EPiano"."""
    names = _IN_LABELS.found_in(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label))
    sections = [ENSEMBLES[name].needs if name in ENSEMBLES else (name,) for name in names]
    return [INSTRUMENTS[section[0]] for section in sections if len(set(section)) == 1]


def ensemble_of(wording: str) -> Ensemble | None:
    """One entry of a brief's list, where a single instrument is an ensemble of one. None if unknown."""
    name = wording if wording in INSTRUMENTS or wording in ENSEMBLES else next(iter(named_in(wording)), None)
    if name is None:
        return None
    return ENSEMBLES.get(name) or Ensemble(name, (name,), (name,))


def parts_for(constraints: Constraints) -> list[Part]:
    """One for each voice of a new piece. Without instruments they are a piano's."""
    listed = [
        ensemble_of(wording) or Ensemble(wording, (wording,), (wording,))
        for wording in constraints.instruments or ("piano",)
    ]
    shares = [len(entry.needs) for entry in listed]
    voices = constraints.voices or sum(len(entry.members) for entry in listed)
    for _ in range(voices - sum(shares)):
        shares[max(range(len(listed)), key=lambda i: _room(listed[i], shares[i]))] += 1
    names = [name for entry, share in zip(listed, shares, strict=True) for name in _members(entry, share)]
    names = names[:voices]
    totals, seen = Counter(names), Counter[str]()
    parts = []
    for name in names:
        seen[name] += 1
        parts.append(_part(name, seen[name], totals[name], alone=len(totals) == 1))
    return parts


def _room(entry: Ensemble, share: int) -> tuple[int, int]:
    """How well it can use one more voice: an ensemble best, then a section, then a second staff."""
    first = INSTRUMENTS.get(entry.members[0], INSTRUMENTS["piano"])
    claims = [
        share < len(entry.members),
        share < len(_SECTIONS.get(entry.name, ())),
        first.two_staves and share < 2,
        not first.percussion,
        True,
    ]
    return -claims.index(True), -share


def _members(entry: Ensemble, share: int) -> list[str]:
    members = _SECTIONS.get(entry.name, entry.members) if share > 1 else entry.members
    if share == 1 or share == len(entry.needs) < len(members):
        return list(entry.needs)
    # Spread evenly, so that a smaller group keeps its top and its bottom.
    return [members[round(i * (len(members) - 1) / (share - 1))] for i in range(share)]


def _part(name: str, number: int, total: int, alone: bool) -> Part:
    row = INSTRUMENTS.get(name, INSTRUMENTS["piano"])
    lower = 2 * number > total + 1 and (row.two_staves or (alone and row.low < _LOWEST_TREBLE))
    suffix = "" if total == 1 else f" {number}"
    if row.two_staves and total == 2:
        suffix = " LH" if lower else " RH"
    clef = "bass" if lower else row.clef
    return Part(name.capitalize() + suffix, row.program, clef, row.percussion, row.low, row.high)
