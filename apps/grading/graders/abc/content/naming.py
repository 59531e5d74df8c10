"""Which instrument a voice says that it is."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from apps.grading.graders.abc.score import Voice
from apps.tasks.music.instrument_table import INSTRUMENTS, Instrument
from apps.tasks.music.instruments import labelled

RELATED = 0.5
_LABEL_LIMIT = 80
_HAND = re.compile(r"(?<![a-z])([rl]\.? ?h|(right|left)([ _-]?hand)?|upper|lower)(?![a-z])|[左右]手", re.I)
_SECTIONS = frozenset({"strings", "woodwinds", "brass"})
# These words are as often the role of another instrument's part: "Organ Bass", "Lead Guitar".
_ROLES = frozenset({"bass", "synth lead", "arpeggiator", "pad"})
_INSTRUMENT_WORD = re.compile("guitar|synth|贝[斯司]|吉他|合成器", re.I)
_PITCHED = [row for row in reversed(INSTRUMENTS.values()) if not row.percussion]
_BY_PROGRAM = {program: row for row in _PITCHED for program in row.programs} | {
    row.program: row for row in _PITCHED
}


class Claim(NamedTuple):
    """What a voice's name, id and program say. Comments say nothing."""

    named: tuple[Instrument, ...]
    program: int | None
    hand: bool  # RH or LH, of no instrument in particular

    @property
    def instrument(self) -> Instrument | None:
        played = None if self.program is None else _BY_PROGRAM.get(self.program)
        if self.named and not (played and self.named[0].name in _ROLES):
            return self.named[0]
        return played or (INSTRUMENTS["piano"] if self.hand else None)

    @property
    def silent(self) -> bool:
        return not self.named and self.program is None and not self.hand


def claim_of(voice: Voice) -> Claim:
    return _claim(voice.name[:_LABEL_LIMIT], voice.id[:_LABEL_LIMIT], voice.program, voice.percussion)


@lru_cache(maxsize=1024)
def _claim(name: str, label: str, program: int | None, percussion: bool) -> Claim:
    named = labelled(name) or labelled(label)
    if percussion:
        named = [row for row in named if row.percussion] or [INSTRUMENTS["percussion"]]
    # One voice is one instrument, so a list of them earns nothing more.
    named = sorted(named, key=lambda row: row.name in _ROLES)[:1]
    hand = not named and bool(_HAND.search(f"{name} {label}"))
    return Claim(tuple(named), None if percussion else program, hand)


def claims_of(voices: Sequence[Voice], asked: Collection[Instrument] = ()) -> list[Claim]:
    """A piano is named once, at its upper staff, so an unnamed voice after it is its lower one."""
    claims = [_without_role(voice, asked) for voice in voices]
    for i in range(1, len(claims)):
        above = claims[i - 1].instrument
        if claims[i].silent and above and (above.two_staves or (len(claims) == 2 and _plucked(above))):
            claims[i] = claims[i - 1]
    return claims


def _without_role(voice: Voice, asked: Collection[Instrument]) -> Claim:
    """Where no bass is asked for, a voice that is only called "Bass" is a register and no instrument."""
    claim = claim_of(voice)
    if not (asked and claim.program is None and claim.named and claim.named[0].name in _ROLES):
        return claim
    label = f"{voice.name[:_LABEL_LIMIT]} {voice.id[:_LABEL_LIMIT]}"
    if _INSTRUMENT_WORD.search(label) or any(likeness(claim, row) for row in asked):
        return claim
    return Claim((), None, bool(_HAND.search(label)))


def _plucked(row: Instrument) -> bool:
    return not row.kinds.union([row.name]).isdisjoint({"guitar", "pipa"})


def instrument_of(voice: Voice) -> Instrument | None:
    return claim_of(voice).instrument


def is_drums(voice: Voice) -> bool:
    return any(row.percussion for row in claim_of(voice).named)


@lru_cache(maxsize=4096)
def likeness(claim: Claim, wanted: Instrument) -> float:
    """1 for the instrument or a wider or narrower name of it, RELATED for a near one, otherwise 0."""
    if any(row.percussion for row in claim.named) or wanted.percussion:
        return float(wanted.percussion and any(row.percussion for row in claim.named))
    if claim.program in wanted.programs:
        return 1.0
    if claim.hand and claim.program is None:
        return float(wanted.two_staves or _plucked(wanted))
    played = None if claim.program is None else _BY_PROGRAM.get(claim.program)
    if played and wanted.name in played.kinds:
        return 1.0
    by_name = max((_kinship(row, wanted) for row in claim.named), default=0.0)
    return max(by_name, min(RELATED, _kinship(played, wanted)) if played else 0.0)


def _kinship(row: Instrument, wanted: Instrument) -> float:
    if row is wanted or wanted.name in row.kinds or (row.name == "bass" and wanted.name == "strings"):
        return 1.0
    if row.name in wanted.kinds:
        return RELATED if row.name in _SECTIONS else 1.0
    return RELATED if (row.kinds & wanted.kinds) - _SECTIONS else 0.0
