"""Whether each instrument of the brief has a voice that is named for it and stays in its range."""

from operator import itemgetter
from typing import NamedTuple

from apps.grading.graders.abc.checks import Finding, Result
from apps.grading.graders.abc.content.matching import best_matching
from apps.grading.graders.abc.content.naming import (
    RELATED,
    Claim,
    claims_of,
    instrument_of,
    is_drums,
    likeness,
)
from apps.grading.graders.abc.ramp import ramp
from apps.grading.graders.abc.score import Score, Voice
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.instrument_table import INSTRUMENTS, Instrument
from apps.tasks.music.instruments import ensemble_of

__all__ = ["check", "instrument_of", "is_drums"]

NONE_IN_RANGE, FULL_IN_RANGE = 0.70, 0.98
_FINDINGS_PER_VOICE = 3
_NOTE_NAMES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")


class _Fit(NamedTuple):
    credit: float
    named: float
    inside: float  # the share of its notes
    shift: int  # how far above their sound they are taken to be written
    instrument: Instrument


class _Player:
    def __init__(self, voice: Voice, claim: Claim) -> None:
        self.voice, self.claim = voice, claim

    def fit(self, wanted: Instrument) -> _Fit:
        named = likeness(self.claim, wanted)
        if self.claim.silent and wanted.program == 0 and not wanted.percussion:
            named = RELATED  # it is played as a piano
        if not named or not self.voice.notes:
            return _Fit(0.0, named, 0.0, 0, wanted)
        # A cello that stands for "strings" is still held to the range of a cello.
        own = self.claim.instrument
        row = own if own and wanted.name in own.kinds else wanted
        shifts = (0,) if self.voice.transposition or not row.written_above else (0, row.written_above)
        inside, shift = max(((self._inside(row, shift), shift) for shift in shifts), key=itemgetter(0))
        return _Fit(named * ramp(inside, NONE_IN_RANGE, FULL_IN_RANGE), named, inside, shift, row)

    def _inside(self, row: Instrument, shift: int) -> float:
        if row.percussion:
            return 1.0
        low, high = row.low + shift, row.high + shift
        outside = [count for pitch, count in self.voice.pitches.items() if not low <= pitch <= high]
        return 1 - sum(outside) / len(self.voice.notes)


def check(score: Score, constraints: Constraints) -> Result:
    entries = {wording: ensemble_of(wording) for wording in constraints.instruments or ()}
    listed = [entry for wording in constraints.instruments or () if (entry := entries[wording])]
    unknown = [wording for wording, entry in entries.items() if entry is None]
    if not listed:
        reason = (
            f"No range is known for {', '.join(unknown)}." if unknown else "No instruments are asked for."
        )
        return Result(None, reason)
    seats = [INSTRUMENTS[name] for entry in listed for name in entry.needs]
    allowed = dict.fromkeys(INSTRUMENTS[name] for entry in listed for name in (*entry.needs, *entry.admits))
    players = [_Player(*pair) for pair in zip(score.voices, claims_of(score.voices, allowed), strict=True)]
    fits = [{row: player.fit(row) for row in allowed} for player in players]
    doubling = [max(options.values(), key=itemgetter(0, 1)) for options in fits]
    # A voice without a seat of its own doubles what suits it best. Of equals, the one named for it is seated.
    gains = [
        [
            fit[seat].credit - spare.credit + fit[seat].named / 1000
            for fit, spare in zip(fits, doubling, strict=True)
        ]
        + [0.0] * (len(seats) - len(players))
        for seat in seats
    ]
    seated = best_matching(gains)
    chosen = [fits[i][seats[seated[i]]] if i in seated else doubling[i] for i in range(len(players))]
    # Voices that may be for an instrument outside the table are not judged.
    excused = [i for i, fit in enumerate(chosen) if i not in seated and not fit.named][: len(unknown)]
    judged = [(players[i], fit) for i, fit in enumerate(chosen) if i not in excused]
    wanted = min(len(seats), constraints.voices or len(seats))
    findings = [finding for player, fit in judged for finding in _findings(player, fit)]
    if len(players) < wanted:
        findings += [
            Finding(f"No voice is left for the {seats[seated[i]].name}.") for i in seated if i >= len(players)
        ]
    detail = (
        f"Asked for {', '.join(entry.name for entry in listed)}. "
        f"Voices named for their instrument: {sum(fit.named == 1 for _, fit in judged)} of {len(judged)}. "
        f"Also in its range: {sum(fit.credit == 1 for _, fit in judged)} "
        f"(full marks at {FULL_IN_RANGE:.0%} of the notes)."
    )
    if unknown:
        detail += f" Not checked: {', '.join(unknown)}."
    return Result(sum(fit.credit for _, fit in judged) / max(len(judged), wanted), detail, findings)


def _findings(player: _Player, fit: _Fit) -> list[Finding]:
    voice, row = player.voice, fit.instrument
    findings = []
    if fit.named < 1:
        own = player.claim.instrument
        how = "clef=perc" if row.percussion else f"%%MIDI program {row.program}"
        message = (
            f"Voice {voice.id} names {f'the {own.name}' if own else 'no instrument'}. For the {row.name}, "
            f'write name="{row.name.capitalize()}" in its V: field, or {how}. A comment does not count.'
        )
        findings.append(Finding(message, voice.at, voice.id))
    if not voice.notes:
        findings.append(Finding(f"Voice {voice.id} has no notes.", voice.at, voice.id))
    elif fit.named and fit.inside < 1:
        low, high = row.low + fit.shift, row.high + fit.shift
        span = f"{_spelt(low)} to {_spelt(high)}{' as written' if fit.shift else ''}"
        for number, bar in enumerate(voice.bars, 1):
            if note := next((note for note in bar.notes if not low <= note[2] <= high), None):
                side = "low" if note[2] < low else "high"
                message = f"{_spelt(note[2])} is too {side} for the {row.name} ({span})."
                findings.append(Finding(message, note[3], voice.id, number))
                if len(findings) >= _FINDINGS_PER_VOICE:
                    break
    return findings


def _spelt(pitch: int) -> str:
    return f"{_NOTE_NAMES[pitch % 12]}{pitch // 12 - 1}"
