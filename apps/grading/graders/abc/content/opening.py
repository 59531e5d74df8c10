"""Whether the piece opens as asked: accompaniment before the melody, or one instrument before the others."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from apps.grading.graders.abc.checks import Finding, Result
from apps.grading.graders.abc.content.naming import likeness
from apps.grading.graders.abc.content.texture import figures
from apps.grading.graders.abc.content.texture.piece import Piece, Strand
from apps.grading.graders.abc.ramp import ramp
from apps.grading.graders.abc.score import Bar, Score
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.instrument_table import INSTRUMENTS, Ensemble
from apps.tasks.music.instruments import ensemble_of

UPBEAT_SHARE, LAYERING_SHARE = 0.25, 0.4
_PATTERN_NOTES = 6  # a bar of fewer that is repeated may well be the melody itself


class _Entry(NamedTuple):
    time: float  # in bars from the first downbeat
    bar: int
    at: int
    voice: str

    def finding(self, message: str) -> Finding:
        return Finding(message, self.at, self.voice, self.bar)


def check(score: Score, constraints: Constraints) -> Result:
    bars = constraints.opening_bars
    if not bars or not constraints.opening:
        return Result(None, "No opening is asked for.")
    if constraints.voices == 1:
        return Result(
            None, "A single voice has no other part to wait for, so the opening is left to the judge."
        )
    listed = [entry for wording in constraints.instruments or () if (entry := ensemble_of(wording))]
    first = ensemble_of(constraints.opening_instrument or "")
    whole_band = (
        first and len(constraints.instruments or ()) == len(listed) == 1 and _covers(first, listed[0])
    )
    if constraints.opening == "alone" and (first is None or whole_band):
        return Result(None, "No particular part is asked to open alone, so the opening is left to the judge.")
    piece = Piece(score, constraints)
    if len(piece.strands) < 2:
        detail = f"Asked for {bars} bars before the next part enters. Fewer than two voices have notes."
        voices = [voice for voice in score.voices if not voice.notes] or score.voices
        advice = f"Write a second part, and let it enter after {bars} bars of the first."
        return Result(0.0, detail, [Finding(advice, voice.at, voice.id) for voice in voices[:1]])
    if constraints.opening == "alone" and first:
        return _alone(piece, bars, first, listed)
    return _accompaniment(piece, bars)


def _accompaniment(piece: Piece, bars: int) -> Result:
    singers = [strand for strand in piece.pitched if strand in piece.highest() or _sings(strand)]
    entries = [entry for strand in singers or piece.strands for entry in _melody_entries(strand, bars)]
    entry = max(entries, key=lambda entry: (_timing(entry, bars), entry.time % 1 > 0))
    upbeat, timing = entry.time % 1 > 0, _timing(entry, bars)
    filled = _filled([strand for strand in piece.strands if strand.voice.id != entry.voice], bars)
    findings = []
    if timing < 1:
        findings.append(
            entry.finding(f"The melody enters here. Let it enter on the upbeat to bar {bars + 1}.")
        )
    elif not upbeat:
        findings.append(
            entry.finding("The melody enters on the downbeat. Begin it just before the bar line.")
        )
    if filled < 1:
        findings.append(Finding(f"The accompaniment is silent for much of the first {bars} bars.", bar=1))
    detail = (
        f"Asked for {bars} bars of accompaniment, then the melody on an upbeat. "
        f"The melody (voice {entry.voice}) enters in bar {entry.bar}, "
        f"{'on an upbeat' if upbeat else 'on the downbeat'}."
    )
    return Result(timing * filled * (1 if upbeat else 1 - UPBEAT_SHARE), detail, findings)


def _alone(piece: Piece, bars: int, first: Ensemble, listed: list[Ensemble]) -> Result:
    entries = {strand: _entry(strand, strand.first_bar) for strand in piece.strands}
    named = [strand for strand in piece.strands if _belongs(strand, first)]
    openers = sorted(named or _unnamed_openers(entries, first), key=entries.__getitem__)[: len(entries) - 1]
    if not openers:
        entry = min(entries.values())
        advice = f"Voice {entry.voice} opens the piece. Give the opening to a voice named as {first.name}."
        detail = f"Asked for {bars} bars of {first.name} alone. No voice is named as that."
        return Result(0.0, detail, [entry.finding(advice)])
    # A second hand or desk that waits out the opening may be meant as one of the other parts.
    prompt = [strand for strand in openers if entries[strand].time <= bars - 1]
    readings = [openers, prompt] if prompt and prompt != openers else [openers]
    results = [_layering(entries, group, bars, first, listed) for group in readings]
    return max(results, key=lambda result: result.score or 0.0)


def _layering(
    entries: dict[Strand, _Entry], openers: list[Strand], bars: int, first: Ensemble, listed: list[Ensemble]
) -> Result:
    asked = f"Asked for {bars} bars of {first.name} alone, then the others one at a time."
    # The staves or desks of one entry in the brief's list may come in together.
    parts: dict[object, _Entry] = {}
    for strand in sorted((strand for strand in entries if strand not in openers), key=entries.__getitem__):
        homes = [entry for entry in listed if entry != first and _belongs(strand, entry)]
        parts.setdefault(homes[0] if len(homes) == 1 else strand, entries[strand])
    later = list(parts.values())
    timing, filled = _timing(later[0], bars), _filled(openers, bars)
    crowd = Counter(entry.bar for entry in later)
    layered = (len(crowd) - 1) / (len(later) - 1) if len(later) > 1 else 1.0
    findings = [
        entry.finding(
            f"Voice {entry.voice} enters in the same bar as another part. Bring them in one at a time."
        )
        for entry in later
        if crowd[entry.bar] > 1
    ]
    if timing < 1:
        findings.insert(0, later[0].finding(f"The second part enters here. Let it enter in bar {bars + 1}."))
    if filled < 1:
        voice = openers[0].voice
        message = f"The {first.name} is silent for much of the first {bars} bars."
        findings.insert(0, Finding(message, voice.bars[0].at, voice.id, 1))
    detail = f"{asked} The others enter in bar {', '.join(str(entry.bar) for entry in later)}."
    return Result(timing * filled * (1 - LAYERING_SHARE * (1 - layered)), detail, findings)


def _covers(first: Ensemble, band: Ensemble) -> bool:
    """As "piano" does a grand piano and "strings" a string quartet, but "cello" does not."""
    return all(first.name in {band.name, name, *INSTRUMENTS[name].kinds} for name in band.needs)


def _belongs(strand: Strand, entry: Ensemble) -> bool:
    return any(likeness(strand.claim, INSTRUMENTS[name]) == 1 for name in entry.needs)


def _unnamed_openers(entries: dict[Strand, _Entry], first: Ensemble) -> list[Strand]:
    """A missing name is for the instruments check to count, so the first voices are taken to be it."""
    unnamed = sorted((strand for strand in entries if not strand.claim.named), key=entries.__getitem__)
    staves = 2 if INSTRUMENTS[first.needs[0]].two_staves and len(entries) > 2 else 1
    return [strand for strand in unnamed[:staves] if entries[strand].bar == entries[unnamed[0]].bar]


def _sings(strand: Strand) -> bool:
    row = strand.claim.instrument
    return bool(row and not row.two_staves and row.clef != "bass" and "guitar" not in {row.name, *row.kinds})


def _melody_entries(strand: Strand, bars: int) -> list[_Entry]:
    """Its first note; and as it may first share in the accompaniment, its first of no chord or arpeggio."""
    entries = [_entry(strand, strand.first_bar), *_after_pattern(strand, bars)]
    for index, bar in enumerate(strand.voice.bars[: bars + 2]):
        if bar.notes and not (figures.block_chords(bar, 0) or figures.arpeggio(bar, 0)):
            sizes = Counter(note[0] for note in bar.notes)
            single = next((i for i, note in enumerate(bar.notes) if sizes[note[0]] == 1), 0)
            return [*entries, _entry(strand, index, single)]
    return entries


def _after_pattern(strand: Strand, bars: int) -> list[_Entry]:
    """Where a voice that began by repeating an ostinato or a strum first does something else."""
    opening = strand.voice.bars[strand.first_bar : bars + 2]
    pattern = _shape(opening[0]) if opening else []
    for index, bar in enumerate(opening if len(pattern) >= _PATTERN_NOTES else (), strand.first_bar):
        shape = _shape(bar)
        if shape and shape != pattern:
            time = next((attack for attack in shape if attack not in pattern), shape[-1])[0]
            return [_entry(strand, index, [note[0] - bar.start for note in bar.notes].index(time))]
    return []


def _shape(bar: Bar) -> list[tuple[int, bool]]:
    """The time of each attack, and whether it is a single note that rises."""
    attacks = figures.attacks(bar)
    rises = [False, *(len(new) == 1 and new[0] > old[-1] for old, new in pairwise(attacks.values()))]
    return list(zip(attacks, rises, strict=False))


def _entry(strand: Strand, index: int, note: int = 0) -> _Entry:
    bars = strand.voice.bars
    onset, _, _, at = bars[index].notes[note]
    time = index + (onset - bars[index].start) / max(bars[index].length, 1)
    return _Entry(time - (bars[0].length < bars[0].full), index + 1, at, strand.voice.id)


def _timing(entry: _Entry, bars: int) -> float:
    """Full from an upbeat in the opening's last bar to the end of the next; none half an opening further."""
    if entry.time <= 0:
        return 0.0
    off = abs(entry.time - bars)
    return 1.0 if off < 1 else 1 - ramp(off, 0.5, 1 + bars / 2)


def _filled(strands: list[Strand], bars: int) -> float:
    sounding = set().union(*(strand.sounding(bars) for strand in strands))
    return ramp(len(sounding) / bars, 0.25, 0.75)
