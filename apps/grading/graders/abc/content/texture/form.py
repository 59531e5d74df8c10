"""Measures of the piece from end to end, for textures that name a form."""

from itertools import pairwise
from math import inf

from apps.grading.graders.abc.content.texture import figures
from apps.grading.graders.abc.content.texture.piece import Piece, Reading
from apps.grading.graders.abc.ramp import ramp

_REFRAIN, _SECTION = 4, 8  # bars
_DENSER = 1.1
_LEVELS = {name: level for level, name in enumerate(("ppp", "pp", "p", "mp", "mf", "f", "ff", "fff"))}
_SUDDEN = frozenset({"sf", "sfz", "fz", "fp", "sfp", "sffz"})


def _theme_starts(piece: Piece) -> list[int]:
    """Indexes of bars. The tune may begin with an upbeat, and its hand may first share in the opening."""
    starts = (piece.pitched[0].first_bar, piece.constraints.opening_bars or 0) if piece.pitched else ()
    return sorted({start + upbeat for start in starts for upbeat in (0, 1)})


def rondo(piece: Piece) -> Reading:
    lines = [tuple(p % 12 for p in figures.tune(bar)) for top in piece.highest() for bar in top.voice.bars]
    returns = max((_returns(lines, start) for start in _theme_starts(piece)), key=len, default=[])
    where = f", in bar {', '.join(map(str, returns))}" if returns else ""
    detail = f"the refrain returns after a new episode {len(returns)} times{where} (full marks at 2)"
    return Reading(ramp(len(returns), 0, 2), detail)


def _returns(lines: list[tuple[int, ...]], start: int) -> list[int]:
    refrain = lines[start : start + _REFRAIN]
    if not all(refrain):
        return []
    heard, new, returns = set(lines[: start + _SECTION]), 0, []
    for index in range(start + _SECTION, len(lines)):
        if (
            new >= _REFRAIN
            and sum(a == b for a, b in zip(refrain, lines[index : index + _REFRAIN], strict=False)) >= 3
        ):
            returns.append(index + 1)
            new = 0
        new += lines[index] not in heard
        heard.add(lines[index])
    return returns


def rising_density(piece: Piece) -> Reading:
    """Sections that are no denser, such as the thin middle, are passed over."""
    rises = 0
    for voices in (piece.highest(), piece.pitched):
        counts = [0] * max((len(strand.voice.bars) for strand in voices), default=0)
        for strand in voices:
            for number, bar in strand.played:
                counts[number - 1] += len(bar.notes)
        for start in _theme_starts(piece):
            if all(counts[start : start + 2]) and start >= piece.pitched[0].first_bar:
                sections = [sum(counts[i : i + _SECTION]) for i in range(start, len(counts), _SECTION)]
                rises = max(rises, _rises(sections))
    detail = f"{rises} eight-bar sections after the theme are each a tenth denser (full marks at 3)"
    return Reading(ramp(rises, 1, 3), detail)


def _rises(sections: list[int]) -> int:
    """The longest rising chain from the first, up to three."""
    least = [*sections[:1], inf, inf, inf]
    for notes in sections[1:]:
        for length in (3, 2, 1):
            if notes >= _DENSER * least[length - 1]:
                least[length] = min(least[length], notes)
    return sum(notes < inf for notes in least[1:])


def sudden_contrasts(piece: Piece) -> Reading:
    """The dynamics plan itself makes two such changes."""
    times = set()
    for strand in piece.strands:
        levels = [(mark.onset, _LEVELS[mark.name]) for mark in strand.voice.marks if mark.name in _LEVELS]
        times |= {onset for (_, old), (onset, new) in pairwise(levels) if abs(new - old) >= 2}
        times |= {mark.onset for mark in strand.voice.marks if mark.name in _SUDDEN}
    detail = f"there are {len(times)} sforzandos or jumps of two dynamic levels (full marks at 4)"
    return Reading(ramp(len(times), 2, 4), detail)
