"""Play a staff out: its parts in order, its repeats, and the halves of split bars as one."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, pairwise
from operator import attrgetter, itemgetter
from typing import Any, TypeVar

from ..score import Bar, Key, Mark, Meter, Tempo
from . import limits, repeats
from .staff import IN_ORDER, Event, Staff
from .ties import join_ties

_INDEX = itemgetter(0)
Change = TypeVar("Change", Key, Meter)
Placed = TypeVar("Placed", bound=tuple[Any, ...])


class Player:
    def __init__(self, order: str, parts: dict[str, int]) -> None:
        self.order = order
        self.parts = parts
        self.tempos: dict[int, Tempo] = {}
        self._bars = limits.Allowance(limits.BAR_LIMIT, "bars in all voices, with repeats played out")
        self._notes = limits.Allowance(limits.NOTE_LIMIT, "notes and marks, with repeats played out")

    def play(self, staff: Staff) -> None:
        voice, written, whole = staff.voice, staff.bars, staff.context.whole
        staff.events.sort(key=_INDEX)
        staff.ties.sort(key=_INDEX)
        sign_places = sorted({index for index, _, _ in staff.signs})
        changes = [[each for each in staff.events if type(each[1]) is kind] for kind in (Key, Meter)]
        bars: list[Bar] = []
        seams: list[int] = []
        ties: list[tuple[int, int]] = []
        time = 0
        for first, last in self._runs(staff):
            if first >= last:
                continue
            run, shift = written[first:last], time - written[first].start
            events = _within(staff.events, first, last + (last == len(written)))
            self._bars.spend(len(run), run[0].at)
            self._notes.spend(sum([len(bar.notes) for bar in run]) + len(events), run[0].at)
            for known in changes:
                if before := bisect_left(known, first, key=_INDEX):
                    self._happen(staff, replace(known[before - 1][1], onset=time))
            for _, event in events:
                self._happen(staff, replace(event, onset=event.onset + shift) if shift else event)
            ties += [(onset + shift, at) for _, onset, at in _within(staff.ties, first, last)]
            inner = sign_places[bisect_right(sign_places, first) : bisect_left(sign_places, last)]
            seams += [len(bars) + index - first for index in (first, *inner)]
            bars += [_moved(bar, shift) for bar in run] if shift else run
            time = bars[-1].start + bars[-1].length
            if time > limits.DURATION_LIMIT * whole:
                message = f"A voice is past the limit of {limits.DURATION_LIMIT:,} whole notes. Shorten it."
                raise limits.Refusal(message, voice.at)
        if not bars:
            for _, event in staff.events:
                self._happen(staff, event)
        voice.written_bars = len(_mended(written, sign_places))
        voice.bars = _mended(bars, seams)
        if staff.overlaid:
            _keep_within_bars(voice.bars)
        join_ties(voice.bars, ties, staff.context)
        for bar in voice.bars:
            voice.notes += bar.notes
        voice.marks.sort(key=attrgetter("onset"))

    def _runs(self, staff: Staff) -> Iterator[repeats.Run]:
        if not self.order:
            yield from repeats.runs(staff.signs, 0, len(staff.bars))
            return
        firsts = {
            part: bisect_left(staff.bars, time, key=attrgetter("start"))
            for part, time in sorted(self.parts.items(), key=itemgetter(1))
        }
        bounds = [0, *firsts.values(), len(staff.bars)]
        spans = dict(zip(" " + "".join(firsts), pairwise(bounds), strict=True))
        visits: Counter[str] = Counter()
        for part in " " + self.order:
            first, last = spans[part]
            visits[part] += 1
            signs = _within(staff.signs, first, last + 1)
            self._notes.spend(len(signs), staff.voice.at)
            own = [sign for sign in signs if sign[0] < last or sign[1] != repeats.ENDING]
            yield from repeats.runs(own, first, last, visits[part])

    def _happen(self, staff: Staff, event: Event) -> None:
        voice = staff.voice
        if isinstance(event, Mark):
            voice.marks.append(event)
        elif isinstance(event, Tempo):
            self.tempos[event.onset] = event
        elif isinstance(event, Key):
            _change(voice.keys, event, attrgetter("name"))
        else:
            _change(voice.meters, event, attrgetter("beats", "unit"))


def _change(changes: list[Change], new: Change, value: Callable[[Change], object]) -> None:
    if changes and changes[-1].onset >= new.onset:
        changes.pop()
    if not changes or value(changes[-1]) != value(new):
        changes.append(new)


def _within(placed: list[Placed], first: int, last: int) -> list[Placed]:
    return placed[bisect_left(placed, first, key=_INDEX) : bisect_left(placed, last, key=_INDEX)]


def _moved(bar: Bar, shift: int) -> Bar:
    notes = [(onset + shift, length, pitch, at) for onset, length, pitch, at in bar.notes]
    return Bar(bar.start + shift, bar.length, bar.full, notes, bar.at, bar.end)


def _mended(bars: list[Bar], seams: list[int]) -> list[Bar]:
    """Make one of two bars that meet at a repeat or section sign and fill the meter together."""
    mended: list[Bar] = []
    done = 0
    for seam in seams:
        if done < seam < len(bars):
            one, other = bars[seam - 1], bars[seam]
            if one.length + other.length == one.full:
                end = other.end if other.at >= one.at else one.end
                mended += bars[done : seam - 1]
                mended.append(Bar(one.start, one.full, one.full, one.notes + other.notes, one.at, end))
                done = seam + 1
    return mended + bars[done:]


def _keep_within_bars(bars: list[Bar]) -> None:
    """An overlay that is longer than its bar has notes that begin in a later one."""
    notes = sorted(chain.from_iterable(bar.notes for bar in bars), key=IN_ORDER)
    firsts = [bisect_left(notes, bar.start, key=_INDEX) for bar in bars]
    for bar, first, last in zip(bars, firsts, [*firsts[1:], len(notes)], strict=False):
        bar.notes = notes[first:last]
